"""The pictures of a drill and of a duel."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from rm_common.armour import BAR_LENGTH, BAR_WIDTH, PLATE_HEIGHT, bar_ends, plate_width
from rm_common.camera import Image
from rm_common.files import replacing
from rm_sim.arena.battlefield import Battlefield
from rm_sim.arena.drill import RangeReport
from rm_sim.arena.duel import Duel
from rm_sim.arena.firing_range import FiringRange
from rm_sim.arena.layout import Arena, Placed
from rm_sim.combat.view import LENS, DriverView
from rm_sim.fighters.body import PAINTS

_REACH = (0.24, 0.15)  # m of the plate's plane that are shown
_STYLES = {"sentry": "--", "drone": ":"}
_WHITE, _FONT = (255, 255, 255), cv2.FONT_HERSHEY_SIMPLEX
VIDEO_SIZE = 2 * LENS.width, LENS.height


def draw_shots(firing_range: FiringRange, report: RangeReport, path: Path) -> None:
    """Those that went wide are drawn on the edge."""
    figure, target = Figure(figsize=(6.4, 4.6), layout="constrained"), firing_range.target
    axes, width = figure.subplots(), plate_width(target.large)
    axes.add_patch(Rectangle((-width / 2, -PLATE_HEIGHT / 2), width, PLATE_HEIGHT, color="0.15"))
    for y in bar_ends(target.large)[::2, 1]:
        corner = y - BAR_WIDTH / 2, -BAR_LENGTH / 2
        axes.add_patch(Rectangle(corner, BAR_WIDTH, BAR_LENGTH, color=PAINTS[target.judge.team]))
    for hit, label, style in ((True, "hit", "o"), (False, "missed, or did not count", "x")):
        places = np.reshape(
            [(each.right, each.up) for each in firing_range.landings if each.hit is hit], (-1, 2)
        )
        shown = places.clip(np.negative(_REACH) * 0.98, np.multiply(_REACH, 0.98))
        axes.plot(*shown.T, style, color="#37c871" if hit else "#f08c00", ms=4, label=label)
    title = (
        f"{report['hits']} of {report['shots']} hit: {report['target']} at {report['distance']:g} m"
    )
    axes.set(xlim=(-_REACH[0], _REACH[0]), ylim=(-_REACH[1], _REACH[1]), aspect="equal")
    axes.set(
        title=f"{title}\nsimulated, aimed by {report['assist']}",
        xlabel="right [m]",
        ylabel="up [m]",
    )
    axes.legend(loc="lower right", ncols=2)
    with replacing(path) as draft:
        figure.savefig(draft)


class DuelLog:
    """Each robot's place and health over time."""

    def __init__(self, duel: Duel) -> None:
        self._duel, self._rows = duel, list[list[tuple[float, ...]]]()

    def note(self) -> None:
        duel, places = (
            self._duel,
            self._duel.world.data.xpos[self._duel.world.robot_bodies].tolist(),
        )
        robots = zip(places, duel.field.robots, strict=True)
        self._rows.append([(duel.clock, x, y, robot.judge.health) for (x, y, _), robot in robots])

    def draw(self, title: str, path: Path) -> None:
        figure, duel = Figure(figsize=(11, 4.8), layout="constrained"), self._duel
        field, health = figure.subplots(1, 2, width_ratios=(3, 2))
        _draw_arena(field, duel.field.arena)
        for number, (clock, x, y, left) in enumerate(np.transpose(self._rows, (1, 2, 0))):
            entrant, robot = duel.field.entrants[number], duel.field.robots[number]
            look = {
                "color": PAINTS[entrant.team],
                "linestyle": _STYLES.get(entrant.fighter.name, "-"),
            }
            field.plot(x, y, **look)
            field.plot(x[-1], y[-1], "o" if left[-1] else "X", color=look["color"], ms=9)
            field.annotate(
                duel.names[number].partition(".")[2],
                (x[-1], y[-1]),
                (0, 8),
                textcoords="offset points",
                ha="center",
            )
            if robot.body.LAYOUT:
                health.plot(clock, left, label=duel.names[number], **look)
        health.set(xlabel="time [s]", ylabel="health", xlim=(0, None), ylim=(0, None))
        health.legend()
        figure.suptitle(title)
        with replacing(path) as draft:
            figure.savefig(draft)


class Screens:
    """A video's frames: two pictures side by side."""

    def __init__(self, field: Battlefield) -> None:
        self._field, self._view = field, DriverView(field.scenery, field.balls)

    def driver(self, robot: int, name: str) -> Image:
        image, judge = self._view.render(robot), self._field.robots[robot].judge
        cv2.drawMarker(image, (LENS.width // 2, LENS.height // 2), _WHITE, cv2.MARKER_CROSS, 14)
        text = f"{name}   health {judge.health:.0f}   heat {judge.heat:.0f}"
        text += f"   hits {judge.hits} of {judge.shots}"
        cv2.putText(image, text, (12, 26), _FONT, 0.6, _WHITE, 1, cv2.LINE_AA)
        return image

    def camera(self, image: Image | None) -> Image:
        """The middle of the detector's picture."""
        if image is None:
            return np.zeros((LENS.height, LENS.width, 3), np.uint8)
        cut = (len(image) - image.shape[1] * LENS.height // LENS.width) // 2
        return np.asarray(
            cv2.resize(image[cut : len(image) - cut], (LENS.width, LENS.height)), np.uint8
        )


def _draw_arena(axes: Axes, arena: Arena) -> None:
    def box(place: Placed, start: float, size: Sequence[float], colour: str) -> None:
        corner = place.pose.apply((start, -size[1] / 2))
        axes.add_patch(
            Rectangle(corner, size[0], size[1], angle=math.degrees(place.heading), color=colour)
        )

    for cover in arena.both(arena.cover):
        box(cover, -cover.length / 2, (cover.length, cover.width), "0.45")
    for ramp in arena.both(arena.ramps):
        box(ramp, 0.0, (ramp.length, ramp.width), "0.88")
        box(ramp, ramp.length, (ramp.crest, ramp.width), "0.75")
    if walls := arena.walls:
        axes.set(
            xlim=(-walls.length / 2, walls.length / 2), ylim=(-walls.width / 2, walls.width / 2)
        )
    axes.set(aspect="equal", xlabel="x [m]", ylabel="y [m]")
