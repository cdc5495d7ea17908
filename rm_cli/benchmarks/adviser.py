"""How much better than a greedy player the adviser plays stage two, on the time model."""

import argparse
import random
import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from rm_common.errors import InputError
from rm_common.supply import START_POSES
from rm_planner.adviser import Budget, Game, Move, Situation, TimeModel, advise, warm_up
from rm_planner.rules import Position, Side
from rm_planner.tiling import plan_board, random_board

Player = Callable[[Situation, Side], Move]
NODES = 8000  # about 0.1 s
_ERRATIC_CHOICE = 3


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--games", type=int, default=100, help="on each side (default 100)")
    parser.add_argument("--nodes", type=int, default=NODES, help=f"a move (default {NODES})")
    parser.add_argument(
        "--opponent",
        choices=("greedy", "erratic", "adviser"),
        default="greedy",
        help=f"erratic picks at random among its {_ERRATIC_CHOICE} greediest moves",
    )


@dataclass
class _Adviser:
    nodes: int
    seconds: list[float] = field(default_factory=list)  # of CPU, for each move

    def __call__(self, situation: Situation, side: Side) -> Move:
        began = time.process_time()
        advice = advise(situation, side, Budget(self.nodes))
        self.seconds.append(time.process_time() - began)
        return advice.move


def run(options: argparse.Namespace) -> None:
    if options.games < 2:
        raise InputError("an interval needs at least 2 games")
    warm_up()
    game = Game(TimeModel())
    starts = [start(seed) for seed in range(options.games)]
    print(
        f"{options.games} games a side against {options.opponent}, {options.nodes} nodes a move\n"
    )
    print(
        "| Side | Greedy's margin | Adviser's margin | Gain | 95 % interval "
        "| Better, same, worse | CPU a move, median and worst |"
    )
    print("|---" * 7 + "|")
    for side in Side:
        adviser = _Adviser(options.nodes)
        greedy, advised = (
            np.array(
                [
                    margin(game, situation, side, player, _opponent(game, options, seed))
                    for seed, situation in enumerate(starts)
                ]
            )
            for player in (game.greedy, adviser)
        )
        gains = advised - greedy
        resampled = np.random.default_rng(0).choice(gains, (10_000, len(gains))).mean(axis=1)
        low, high = np.percentile(resampled, [2.5, 97.5])
        print(
            f"| {side.value} | {greedy.mean():.1f} | {advised.mean():.1f} | {gains.mean():+.1f} "
            f"| {low:+.1f} to {high:+.1f} | {sum(gains > 0)}, {sum(gains == 0)}, {sum(gains < 0)} "
            f"| {statistics.median(adviser.seconds):.2f} s, {max(adviser.seconds):.2f} s |",
            flush=True,
        )


def start(seed: int) -> Situation:
    """A random layout's full tiling, with the robots in two corners."""
    board = random_board(seed)
    position = Position.after_stage_one(board.castles, plan_board(board).bricks)
    defender, attacker = random.Random(seed).sample(list(START_POSES.values()), 2)
    return Situation.at(position, defender=defender.point, attacker=attacker.point)


def margin(game: Game, situation: Situation, side: Side, player: Player, opponent: Player) -> float:
    players: Mapping[Side, Player] = {side: player, side.opponent: opponent}
    while (mover := situation.to_move) is not None:
        situation = game.play(situation, mover, players[mover](situation, mover))
    return situation.position.scores().margin(side)


def _opponent(game: Game, options: argparse.Namespace, seed: int) -> Player:
    dice = random.Random(seed)

    def erratic(situation: Situation, side: Side) -> Move:
        return dice.choice(game.steps(situation, side)[:_ERRATIC_CHOICE]).move

    players: Mapping[str, Player] = {
        "greedy": game.greedy,
        "erratic": erratic,
        "adviser": _Adviser(options.nodes),
    }
    return players[options.opponent]
