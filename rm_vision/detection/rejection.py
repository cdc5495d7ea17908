"""Something that looked like a brick at first, and why it is not reported."""

from typing import NamedTuple


class Rejection(NamedTuple):
    box: tuple[int, int, int, int]
    reason: str
