"""A match's progress and final score sheet in the terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Table

from rm_common.messages import Occupation
from rm_planner.rules import TILING_SCORE, ScoreSheet
from rm_sim.matches.stage_one import Match
from rm_sim.reports.stage_one import MatchReport

_REFRESH = 0.5  # s of match time between updates of the bar
_LOG_INTERVAL = 30.0  # and between lines, where the output is not a terminal


@contextmanager
def live_score(match: Match, console: Console) -> Iterator[Callable[[], None]]:
    interval = _REFRESH if console.is_terminal else _LOG_INTERVAL
    due, bricks = interval, len(match.referee.board.free_cells)
    columns = BarColumn(bar_width=16), TextColumn("{task.description}", markup=False)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=bricks)

        def show() -> None:
            nonlocal due
            if match.world.time < due:
                return
            due += interval
            sheet = match.referee.score()
            activities = "; ".join(each.state.activity for each in match.stopwatches)
            line = (
                f"{match.world.time:4.0f} s  {sheet.total:3} points  "
                f"{sheet.cells:2}/{bricks} laid  {activities}"
            )
            bar.update(task, completed=sheet.cells, description=line)
            if not console.is_terminal:
                print(line, flush=True)

        yield show


def score_table(sheet: ScoreSheet) -> Table:
    table = Table("Score sheet", box=None, padding=(0, 3, 0, 0))
    table.add_column("Count", justify="right")
    table.add_column("Points", justify="right")
    table.add_row("Bricks taken", str(sheet.taken), str(sheet.taken_points))
    table.add_row("Bricks laid", str(sheet.laid), str(sheet.laid_points))
    table.add_row("Pairs joined", str(sheet.pairs), str(sheet.pair_points))
    table.add_row("Bonus, by cells left empty", str(sheet.empty), str(sheet.bonus))
    table.add_row(f"Total (the tiling alone is {TILING_SCORE})", "", str(sheet.total), style="bold")
    return table


def budget_table(report: MatchReport) -> Table:
    table = Table("Time budget, s", box=None, padding=(0, 3, 0, 0))
    budgets = [robot["time_budget"] for robot in report["robots"]]
    for number in range(len(budgets)):
        table.add_column(f"Robot {number + 1}", justify="right")
    for part in Occupation:
        table.add_row(part.value.capitalize(), *(f"{each[part.value]:.1f}" for each in budgets))
    if tiled_at := report["tiled_at"]:
        table.add_row("Tiled after", f"{tiled_at:.1f}", style="bold")
    table.add_row("Lower bound for the tiling", f"{report['lower_bound']:.1f}", style="bold")
    return table
