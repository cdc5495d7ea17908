"""Reads a ROS 2 parameter file without ROS, and checks it against the declared settings."""

import difflib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from rm_common.errors import InputError
from rm_common.settings import Declaration, unknown

MAX_BYTES = 100_000
SHARED = "robot"  # the group that every node reads
PARAMETERS = "ros__parameters"
EVERY_NODE = ("**", "*")
# What every node has, and `ros2 param dump` therefore writes. The launch sets the frame prefix.
_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides", "frame_prefix")
_MISSPELT = 0.8  # likeness to one of our nodes, from which a name is not taken for another node's
_MAX_DEPTH = 12
_MAX_ENTRIES = 5000  # YAML aliases can make a small file unfold without end


class _Entry(NamedTuple):
    node: str  # without its namespace
    name: str
    value: yaml.Node
    line: int


def read_parameters(path: Path, declared: Mapping[str, Declaration]) -> dict[str, Any]:
    """The file's values by dotted name, which starts with the node's name or with `robot`."""
    return parse_parameters(file_content(path), str(path), declared)


def parse_parameters(
    content: bytes, source: str, declared: Mapping[str, Declaration]
) -> dict[str, Any]:
    """A node's dump also holds the settings that it shares. Their owner's word goes first."""
    values: dict[str, Any] = {}
    copies: dict[str, tuple[Any, int]] = {}
    lines: dict[tuple[str, str], int] = {}
    nodes = _our_nodes(declared)
    for node, name, value, line in _entries(content, source):
        try:
            if _is_foreign(node, nodes) or name.partition(".")[0] in _ROS_OWN:
                continue
            if (node, name) in lines:
                raise InputError(f"{name} is already set on line {lines[node, name]}")
            lines[node, name] = line
            for full_name in _settings_meant(node, name, nodes, declared):
                parsed = declared[full_name].parse(full_name, _text(value, declared[full_name]))
                if node in EVERY_NODE or full_name != name:
                    values[full_name] = parsed
                if full_name == name and name.startswith(f"{SHARED}."):
                    if (first := copies.setdefault(name, (parsed, line)))[0] != parsed:
                        raise InputError(
                            f"{name} is one for all nodes, but line {first[1]} makes it {first[0]}"
                        )
                elif full_name == name:
                    copies[name] = parsed, line
        except InputError as error:
            raise InputError(f"{source}, line {line}: {error}") from None
    return {name: value for name, (value, _) in copies.items()} | values


def foreign_parameters(path: Path, node: str) -> dict[str, Any]:
    """The section of a node that is not ours, by dotted name."""
    entries = (entry for entry in _entries(file_content(path), str(path)) if entry.node == node)
    return {entry.name: yaml.safe_load(yaml.serialize(entry.value)) for entry in entries}


def parameter_text(values: Mapping[str, Any]) -> str:
    """The file from which `read_parameters` gives these values back."""
    tree: dict[str, Any] = {}
    for name, value in values.items():
        node, _, rest = name.partition(".")
        path = f"/**.{PARAMETERS}.{name}" if node == SHARED else f"/**/{node}.{PARAMETERS}.{rest}"
        *headings, key = path.split(".")
        branch = tree
        for heading in headings:
            branch = branch.setdefault(heading, {})
        branch[key] = value
    return yaml.safe_dump(tree)


def file_content(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)


def compose(content: bytes, source: str, kind: str) -> yaml.Node | None:
    """The file's tree, whose nodes know their lines. Aliases are not unfolded."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{source}: {kind} may hold at most {MAX_BYTES} bytes")
    try:
        root: yaml.Node | None = yaml.compose(content, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{source}, line {line}: not valid YAML: {error.problem}{_cure(content)}"
        ) from None
    except yaml.YAMLError:
        raise InputError(f"{source}: not text; save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{source}: nested too deeply") from None
    return root


def _cure(content: bytes) -> str:
    """For what an editor does not show."""
    cures = {b"\t": "use spaces, not tabs", "\xa0".encode(): "replace its no-break spaces"}
    return "".join(f"; {cure}" for mark, cure in cures.items() if mark in content)


def _entries(content: bytes, source: str) -> list[_Entry]:
    root, entries = compose(content, source, "a parameter file"), []
    for count, (keys, node) in enumerate(flatten(root, ()) if root else ()):
        place = f"{source}, line {node.start_mark.line + 1}"
        if count > _MAX_ENTRIES or len(keys) > _MAX_DEPTH:
            raise InputError(f"{place}: too many or too deeply nested entries")
        # A heading whose settings are all commented out has an empty value.
        if isinstance(node, yaml.MappingNode) or (not node.value and _is_heading(keys)):
            continue
        if PARAMETERS not in keys[1:-1]:
            raise InputError(
                f"{place}: a setting must stand under a node's name and then `{PARAMETERS}:`"
            )
        marker = keys.index(PARAMETERS, 1)
        owner, name = keys[marker - 1].rpartition("/")[2], ".".join(keys[marker + 1 :])
        entries.append(_Entry(owner, name, node, node.start_mark.line + 1))
    return entries


def _text(value: yaml.Node, declaration: Declaration) -> str:
    """A setting that holds several numbers may also be given as a list."""
    if isinstance(value, yaml.ScalarNode):
        return str(value.value)
    flat = all(isinstance(item, yaml.ScalarNode) for item in value.value)
    if not (flat and isinstance(declaration.default, str)):
        raise InputError("expected `name: value`, not a list")
    return " ".join(item.value for item in value.value)


def _is_heading(keys: tuple[str, ...]) -> bool:
    return PARAMETERS not in keys[:-1]


def flatten(node: yaml.Node, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], yaml.Node]]:
    yield keys, node
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from flatten(value, (*keys, key.value if isinstance(key.value, str) else "?"))


def _our_nodes(declared: Mapping[str, Declaration]) -> list[str]:
    return sorted({full_name.partition(".")[0] for full_name in declared} - {SHARED})


def _is_foreign(node: str, nodes: list[str]) -> bool:
    if node in (*nodes, *EVERY_NODE):
        return False
    if node == SHARED:
        raise InputError(f"there is no node {SHARED}; put its settings under `/**`")
    if difflib.get_close_matches(node.lower(), nodes, cutoff=_MISSPELT):
        raise unknown("node", node, nodes)
    return True


def _settings_meant(
    node: str, name: str, nodes: list[str], declared: Mapping[str, Declaration]
) -> list[str]:
    if name.startswith(f"{SHARED}."):
        candidates = [name]
    elif node in EVERY_NODE:
        candidates = [f"{each}.{name}" for each in nodes]
    else:
        is_copy = name in declared and f"{node}.{name}" not in declared
        candidates = [name if is_copy else f"{node}.{name}"]
    if meant := [candidate for candidate in candidates if candidate in declared]:
        return meant
    raise unknown("setting", name if node in EVERY_NODE else candidates[0], declared)
