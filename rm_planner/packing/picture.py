"""An answer drawn as a picture, each stone with its number."""

import cv2
import numpy as np

from rm_planner.packing.problem import SIDE, Answer, Problem
from rm_planner.packing.referee import covered_cells, score

_CELL, _CAPTION = 24, 36  # pixels
_PAPER, _INK, _OBSTACLE, _EMPTY = (255, 255, 255), (50, 45, 40), (85, 80, 75), (50, 50, 225)  # BGR
_FIRST, _LAST = np.array([170, 240, 250]), np.array([225, 170, 95])
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def answer_png(problem: Problem, answer: Answer) -> bytes:
    """Stones run from yellow to blue in the order of laying, and empty cells bear a red dot."""
    covered = covered_cells(problem, answer)
    image = np.full((SIDE * _CELL + _CAPTION, SIDE * _CELL, 3), _PAPER, np.uint8)
    image[: SIDE * _CELL] = _OBSTACLE
    for x, y in problem.free:
        square = image[y * _CELL : (y + 1) * _CELL, x * _CELL : (x + 1) * _CELL]
        number = covered.get((x, y))
        if number is None:
            square[:] = _PAPER
            cv2.circle(square, (_CELL // 2, _CELL // 2), 5, _EMPTY, cv2.FILLED, cv2.LINE_AA)
            continue
        square[:] = _FIRST + (_LAST - _FIRST) * number / len(answer)
        sides = {(x, y - 1): square[0], (x, y + 1): square[-1]}
        sides |= {(x - 1, y): square[:, 0], (x + 1, y): square[:, -1]}
        for neighbour, side in sides.items():
            if covered.get(neighbour) != number:
                side[:] = _INK
    for number, (x, y) in {n: cell for cell, n in sorted(covered.items(), reverse=True)}.items():
        origin = x * _CELL + 3, y * _CELL + 16
        cv2.putText(image, str(number), origin, _FONT, 0.32, _INK, 1, cv2.LINE_AA)
    origin = 8, SIDE * _CELL + 24
    cv2.putText(image, str(score(problem, answer)), origin, _FONT, 0.55, _INK, 1, cv2.LINE_AA)
    return cv2.imencode(".png", image)[1].tobytes()
