import pytest
from planner.drawings import drawn_board

from rm_planner.board import builtin_board


@pytest.mark.parametrize(
    ("board", "tilings"),
    [(builtin_board(1), 24), (builtin_board(9), 112), (drawn_board("...RR ...BB"), 0)],
)
def test_the_baseline_accepts_exactly_the_full_tilings(board, tilings):
    pytest.importorskip("pysat", reason="python-sat comes with the bench extra")
    from rm_planner.sat_baseline import Encoding

    encoding, found = Encoding(board), 0
    with encoding.load() as solver:
        while solver.solve():
            model = solver.get_model()
            cuts = encoding.loop_clauses(model)
            found += not cuts
            solver.append_formula(cuts or [[-model[link - 1] for link in encoding.links.values()]])
    assert found == tilings
