"""Reads a ROS 2 parameter file without ROS, and checks it against the declared settings."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from rm_common.errors import InputError
from rm_common.settings import Declaration, unknown

MAX_BYTES = 100_000
SHARED = "robot"  # the group that every node reads
_PARAMETERS = "ros__parameters"
_EVERY_NODE = ("**", "*")
_ROS_OWN = ("use_sim_time",)
_MAX_DEPTH = 8
_MAX_ENTRIES = 5000  # YAML aliases can make a small file unfold without end

_Entry = tuple[tuple[str, ...], str, int]  # keys, text of the value, line


def read_parameters(path: Path, declared: Mapping[str, Declaration]) -> dict[str, Any]:
    """The file's values by dotted name, which starts with the node's name or with `robot`."""
    values: dict[str, Any] = {}
    lines: dict[tuple[str, str], int] = {}
    for keys, text, line in _entries(path):
        try:
            node, name = _split(keys)
            if (node, name) in lines:
                raise InputError(f"{name} is already set on line {lines[node, name]}")
            lines[node, name] = line
            for full_name in _settings_meant(node, name, declared):
                values[full_name] = declared[full_name].parse(full_name, text)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    return values


def parameter_text(values: Mapping[str, Any]) -> str:
    """The file from which `read_parameters` gives these values back."""
    tree: dict[str, Any] = {}
    for name, value in values.items():
        node, _, rest = name.partition(".")
        path = f"/**.{_PARAMETERS}.{name}" if node == SHARED else f"/**/{node}.{_PARAMETERS}.{rest}"
        *headings, key = path.split(".")
        branch = tree
        for heading in headings:
            branch = branch.setdefault(heading, {})
        branch[key] = value
    return yaml.safe_dump(tree)


def _entries(path: Path) -> list[_Entry]:
    with path.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: a parameter file may hold at most {MAX_BYTES} bytes")
    try:
        root = yaml.compose(content, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: not text; save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply") from None
    entries = []
    for count, (keys, node) in enumerate(_flatten(root, ()) if root else ()):
        line = node.start_mark.line + 1
        if count > _MAX_ENTRIES or len(keys) > _MAX_DEPTH:
            raise InputError(f"{path}, line {line}: too many or too deeply nested entries")
        if isinstance(node, yaml.SequenceNode):
            raise InputError(
                f"{path}, line {line}: expected `name: value`, not a list; write several numbers "
                "with spaces between them"
            )
        # A heading whose settings are all commented out has an empty value.
        if isinstance(node, yaml.ScalarNode) and (node.value or not _is_heading(keys)):
            entries.append((keys, node.value, line))
    return entries


def _is_heading(keys: tuple[str, ...]) -> bool:
    return _PARAMETERS not in keys[:-1]


def _flatten(node: yaml.Node, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], yaml.Node]]:
    yield keys, node
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from _flatten(value, (*keys, key.value if isinstance(key.value, str) else "?"))


def _split(keys: tuple[str, ...]) -> tuple[str, str]:
    """The node, without its namespace, and the parameter's dotted name."""
    if _PARAMETERS not in keys[1:-1]:
        raise InputError(f"a setting must stand under a node's name and then `{_PARAMETERS}:`")
    marker = keys.index(_PARAMETERS, 1)
    return keys[marker - 1].rpartition("/")[2], ".".join(keys[marker + 1 :])


def _settings_meant(node: str, name: str, declared: Mapping[str, Declaration]) -> list[str]:
    nodes = sorted({full_name.partition(".")[0] for full_name in declared} - {SHARED})
    if node not in (*nodes, *_EVERY_NODE):
        raise unknown("node", node, nodes)
    if name in _ROS_OWN:
        return []
    if node in _EVERY_NODE:
        candidates = [name] if name.startswith(f"{SHARED}.") else [f"{n}.{name}" for n in nodes]
    elif name.startswith(f"{SHARED}."):
        raise InputError(f"{name} is shared by all nodes, so it must stand under `/**`")
    else:
        candidates = [name := f"{node}.{name}"]
    if meant := [candidate for candidate in candidates if candidate in declared]:
        return meant
    raise unknown("setting", name, declared)
