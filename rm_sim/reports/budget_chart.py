"""A match's time budget as a chart."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from rm_common.messages import Occupation

_COLOURS = ("#4c78a8", "#72b7b2", "#54a24b", "#eeca3b", "#f58518", "#bab0ac")
_LABELLED = 0.03  # share of the match; a narrower part has no room for its figure
_LEGEND_HEIGHT = 0.35  # inches


def save_budget_chart(report: Mapping[str, Any], path: Path) -> None:
    robots, bound = report["robots"], report["lower_bound"]
    names = [f"robot {number + 1}" for number in range(len(robots))]
    height = 2.4 + 0.5 * len(robots)
    strip = _LEGEND_HEIGHT / height
    layout = ConstrainedLayoutEngine(rect=(0.0, strip, 1.0, 1.0 - strip))
    figure = Figure(figsize=(9, height), layout=layout)
    axes = figure.subplots()
    ends = [0.0] * len(robots)
    for occupation, colour in zip(Occupation, _COLOURS, strict=True):
        seconds = [robot["time_budget"][occupation.value] for robot in robots]
        bars = axes.barh(names, seconds, left=ends, color=colour, label=occupation.value)
        labels = [f"{part:.0f}" * (part > _LABELLED * report["seconds"]) for part in seconds]
        axes.bar_label(bars, labels, label_type="center")
        ends = [end + part for end, part in zip(ends, seconds, strict=True)]
    bars = axes.barh("least to tile", bound, color="white", edgecolor="black")
    axes.bar_label(bars, fmt="%.0f", label_type="center")
    if tiled_at := report["tiled_at"]:
        axes.bar_label(
            axes.barh("tiled", tiled_at, color="#dddddd"), fmt="%.0f", label_type="center"
        )
    axes.invert_yaxis()
    axes.use_sticky_edges = False
    axes.set_xlim(left=0.0)
    axes.set_xlabel("seconds (simulated)")
    axes.set_title(f"{report['score']} points in {report['seconds']:.0f} s", loc="left")
    # The layout leaves a strip for the legend, which matplotlib 3.6 cannot place outside.
    figure.legend(loc="lower center", ncols=len(Occupation), frameon=False)
    figure.savefig(path, dpi=100)
