"""Sets values in the text of a parameter file, and leaves its comments and layout as they are."""

from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from rm_common.parameter_file import EVERY_NODE, PARAMETERS, SHARED, flatten, parameter_text

_INDENT = 2


def updated_text(text: str, values: Mapping[str, Any]) -> str:
    """`text` must be a sound parameter file."""
    ending = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n")
    for name, value in values.items():
        text = _with_value(text, name, value)
    return text.replace("\n", ending)


def _with_value(text: str, name: str, value: Any) -> str:
    spelt = yaml.safe_dump([value], default_flow_style=True).strip()[1:-1]
    places = list(_places(text, name))
    if given := [node for rest, node in places if not rest]:
        for node in reversed(given):
            text = text[: node.start_mark.index] + spelt + text[node.end_mark.index :]
        return text
    if not places:
        return text + "\n" * (text[-1:] not in ("", "\n")) + parameter_text({name: value})
    rest, heading = min(places, key=lambda pair: len(pair[0]))
    if isinstance(heading, yaml.MappingNode) and heading.flow_style:
        at = heading.start_mark.index + 1
        return f"{text[:at]}{'.'.join(rest)}: {spelt}{', ' * bool(heading.value)}{text[at:]}"
    if heading.value:
        first = heading.value[0][0].start_mark
        column, at = first.column, _above_its_comments(text, first.index)
    else:  # all that was under it is commented out
        own, text = text.split("\n")[heading.start_mark.line], text.removesuffix("\n") + "\n"
        column = len(own) - len(own.lstrip()) + _INDENT
        at = text.index("\n", heading.start_mark.index) + 1
    lines = [f"{' ' * (column + _INDENT * depth)}{key}:" for depth, key in enumerate(rest)]
    return text[:at] + "\n".join(lines) + f" {spelt}\n" + text[at:]


def _places(text: str, name: str) -> Iterator[tuple[list[str], yaml.Node]]:
    """The setting's entries and the headings above it, each with the keys that are left to go."""
    owner, *path = name.split(".")
    root = yaml.compose(text, yaml.SafeLoader)
    for keys, node in flatten(root, ()) if root else ():
        if PARAMETERS in keys[1:]:
            marker = keys.index(PARAMETERS, 1)
            section = keys[marker - 1].rpartition("/")[2]
            parts = [part for key in keys[marker + 1 :] for part in key.split(".")]
            whole = [SHARED, *path] if owner == SHARED else path
            is_home = section in EVERY_NODE if owner == SHARED else section == owner
            is_copy = parts == whole and (owner == SHARED or section in EVERY_NODE)
            if (is_home and parts == whole[: len(parts)]) or is_copy:
                yield whole[len(parts) :], node


def _above_its_comments(text: str, index: int) -> int:
    """The start of the line, or of the comment lines that stand over it."""
    lines = text[:index].split("\n")[:-1]
    while lines[-1].lstrip().startswith("#"):
        lines.pop()
    return sum(len(line) + 1 for line in lines)
