"""What `rmbot replay` found, as tables and a plot."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rm_cli.bag_run import BagRun
from rm_common.field import PAINT
from rm_common.files import replacing
from rm_common.geometry import Pose

FILES = "replay.png", "odometry.csv", "detections.csv"


def write_results(run: BagRun, folder: Path) -> list[Path]:
    plot, odometry, detections = (folder / name for name in FILES)
    write_table(
        odometry,
        ("stamp", "x", "y", "yaw"),
        ((sample.stamp, sample.pose.x, sample.pose.y, sample.pose.yaw) for sample in run.track),
    )
    write_table(
        detections,
        ("stamp", "kind", "colour", "x", "y", "yaw"),
        (
            (seen.stamp, found.kind.value, found.colour.value, *found.pose.point, found.pose.yaw)
            for seen in run.observations
            for found in seen.detections
        ),
    )
    figure = Figure(figsize=(12, 6), layout="constrained")
    axes = figure.subplot_mosaic("ms;mc")
    _plot_map(axes["m"], run)
    start = min(each.stamp for each in (*run.track[:1], *run.observations[:1]))  # type: ignore[attr-defined]
    axes["s"].plot([s.stamp - start for s in run.track], [s.twist.speed for s in run.track])
    axes["s"].set(xlabel="time [s]", ylabel="speed [m/s]")
    times = [seen.stamp - start for seen in run.observations]
    axes["c"].plot(times, [len(seen.detections) for seen in run.observations], ".", markersize=3)
    axes["c"].set(xlabel="time [s]", ylabel="detections in an image")
    axes["c"].sharex(axes["s"])
    with replacing(plot) as draft:
        figure.savefig(draft)
    return [plot, odometry, detections]


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as draft, draft.open("w", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])


def _plot_map(axes: Axes, run: BagRun) -> None:
    for track, style, label in (
        (run.recorded, "C7-", "recorded"),
        (run.computed, "k--", "computed"),
    ):
        if track:
            axes.plot(
                *zip(*(sample.pose.point for sample in track), strict=True), style, label=label
            )
    # Without odometry, the detections are drawn as the robot saw them.
    samples = [(s.stamp, s.pose.x, s.pose.y, s.pose.yaw) for s in run.track] or [(0, 0, 0, 0)]
    stamps, xs, ys, yaws = np.array(samples, float).T
    columns, points, colours = (xs, ys, np.unwrap(yaws)), [], []
    for seen in run.observations:
        robot = Pose(*(float(np.interp(seen.stamp, stamps, column)) for column in columns))
        points += [robot.apply(found.pose.point) for found in seen.detections]
        colours += [PAINT[found.colour] for found in seen.detections]
    if points:
        axes.scatter([x for x, _ in points], [y for _, y in points], s=4, c=colours)
    if run.track:
        axes.legend()
    axes.set(xlabel="x [m]", ylabel="y [m]", title="Track and detections in the odometry frame")
    axes.axis("equal")
