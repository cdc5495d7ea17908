"""Gives each message its code in `page/messages.json`, from which the page words it.

The nodes speak English, in logs and in the answers of `Trigger` services, so a message is known
here by its wording. A test holds every message in their source to that file.
"""

import json
import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

SLOT = re.compile(r"\{\d\}")
_LONGEST = 600  # characters; a longer text is shown as it is
Coded = str | dict[str, Any]  # a text that needs no translation, or a code with its values


@cache
def catalogue() -> dict[str, list[str]]:
    """By code, the English and the Chinese. {0} stands for the first value."""
    text = (files("rm_console.phone") / "page/messages.json").read_text(encoding="utf-8")
    return dict(json.loads(text))


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    """The wordiest first, since `{0}: {1}` would match many."""
    parts = {code: SLOT.split(english) for code, (english, _) in catalogue().items()}
    wordiest = sorted(parts, key=lambda code: -sum(map(len, parts[code])))
    return [(code, re.compile("(.+?)".join(map(re.escape, parts[code])))) for code in wordiest]


@lru_cache(maxsize=1024)
def coded(text: str) -> Coded:
    """Of several readings, the first that leaves no sentence in English."""
    readings = (
        {"code": code, "values": list(map(coded, found.groups()))}
        for code, pattern in (_patterns() if len(text) <= _LONGEST else ())
        if (found := pattern.fullmatch(text))
    )
    best: Coded = text
    for reading in readings:
        if not untranslated(reading):
            return reading
        best = reading if best is text else best
    return best


def untranslated(message: Coded) -> list[str]:
    """Its parts that have no code and more than one word."""
    if isinstance(message, str):
        return [message] if re.search("[a-z] [a-z]", message) else []
    return [text for value in message["values"] for text in untranslated(value)]
