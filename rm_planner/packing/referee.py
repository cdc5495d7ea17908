"""Checks and scores answers. It shares no code with the searches, which it also checks."""

from rm_planner.packing.problem import SIDE, Answer, Cell, Problem, Score, neighbours


class IllegalAnswerError(ValueError):
    """An answer breaks a rule. The message names the first stone that does."""


def covered_cells(problem: Problem, answer: Answer) -> dict[Cell, int]:
    """The stone on each covered cell, numbered from 1 like the answer's lines."""
    if len(answer) != len(problem.stones):
        raise IllegalAnswerError(f"it has {len(answer)} entries for {len(problem.stones)} stones")
    covered: dict[Cell, int] = {}
    for number, (stone, placement) in enumerate(zip(problem.stones, answer, strict=True), 1):
        if placement is None:
            continue
        cells = placement.cells(stone)
        for cell in sorted(cells):
            if cell in covered:
                raise IllegalAnswerError(f"stone {number} overlaps stone {covered[cell]} at {cell}")
            if cell not in problem.free:
                inside = min(cell) >= 0 and max(cell) < SIDE
                fault = "lies on an obstacle" if inside else "leaves the field"
                raise IllegalAnswerError(f"stone {number} {fault} at {cell}")
        if covered and covered.keys().isdisjoint(neighbours(cells)):
            raise IllegalAnswerError(f"stone {number} shares no edge with an earlier stone")
        covered |= dict.fromkeys(cells, number)
    return covered


def score(problem: Problem, answer: Answer) -> Score:
    covered = covered_cells(problem, answer)
    return Score(len(problem.free) - len(covered), len(set(covered.values())))
