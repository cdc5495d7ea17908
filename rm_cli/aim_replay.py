"""The armour detector and the aim assist, fed from a bag, and what they made of it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from rm_cli.bag_results import write_table
from rm_cli.bag_run import camera_topics
from rm_common import topics
from rm_common.combat import Plates, Target
from rm_common.errors import InputError
from rm_common.files import replacing
from rm_common.ros.bags import Bag
from rm_common.runtime.lockstep import Lockstep
from rm_common.settings import with_values
from rm_robots.fighters.definition import FighterSettings
from rm_robots.fighters.parts import AIM, ARMOUR

FILES = "replay.png", "plates.csv", "targets.csv"
_STATES: tuple[topics.Topic[Any], ...] = (
    topics.GIMBAL_STATE,
    topics.LAUNCHER_STATE,
    topics.REFEREE_STATE,
)
_CORNERS = [f"{axis}{number}" for number in range(4) for axis in "xy"]


class AimRun:
    def __init__(self, bag: Bag, settings: FighterSettings, remap: Mapping[str, str]) -> None:
        self.notes, self.seen, self.targets = (
            [bag.oddity] if bag.oddity else [],
            list[Plates](),
            list[Target](),
        )
        found, given = camera_topics(bag, remap, "armour", settings.armour, self.notes)
        others = *_STATES, *([] if found else [topics.PLATES])
        found |= {topic: name for topic in others if (name := bag.find(topic, remap))}
        host = Lockstep([ARMOUR, AIM], with_values(settings, given))
        host.tap(topics.PLATES, self.seen.append)
        host.tap(topics.TARGET, lambda target: self.targets.extend([target] * target.confirmed))
        for topic, value in bag.read({name: topic for topic, name in found.items()}):
            host.publish(topic, value)
            host.step()
        self.notes += [
            f"{n} messages were not used: {cause}" for cause, n in host.complaints.items()
        ]
        if bag.damage:
            self.notes.append(f"read only in part: {bag.damage}")
        if not self.seen:
            cause = "; ".join(self.notes) or f"its topics are {', '.join(sorted(bag.types))}"
            raise InputError(f"{bag.path} has no usable images: {cause}")
        if topics.GIMBAL_STATE not in found:
            self.notes.append(f"without {topics.GIMBAL_STATE.name}, no target can be tracked")
        elif host["aim"].enemy is None:
            self.notes.append("the bag does not tell the enemy's colour; add --set aim.enemy=red")

    def summary(self) -> list[str]:
        plates, images = sum(len(each.plates) for each in self.seen), len(self.seen)
        return [f"Armour: {plates} plates in {images} images, and a target in {len(self.targets)}."]

    def write(self, folder: Path) -> list[Path]:
        plot, plates, targets = (folder / name for name in FILES)
        rows = (
            (s.stamp, p.colour.value, p.large, p.sticker, *p.corners)
            for s in self.seen
            for p in s.plates
        )
        write_table(plates, ("stamp", "colour", "large", "sticker", *_CORNERS), rows)
        names = "stamp", "x", "y", "vx", "vy", "yaw", "spin"
        columns = {name: [getattr(target, name) for target in self.targets] for name in names}
        write_table(targets, names, zip(*columns.values(), strict=True))
        figure, start = Figure(figsize=(12, 6), layout="constrained"), self.seen[0].stamp
        axes = figure.subplot_mosaic("ms;mc")
        axes["m"].plot(columns["x"], columns["y"], ".", [0.0], [0.0], "k+", markersize=4)
        axes["m"].set(xlabel="x [m]", ylabel="y [m]", title="The target, in the frame `aim`")
        axes["m"].axis("equal")
        axes["s"].plot(
            [stamp - start for stamp in columns["stamp"]], columns["spin"], ".", markersize=3
        )
        axes["s"].set(xlabel="time [s]", ylabel="its spin [rad/s]")
        axes["c"].plot(
            [s.stamp - start for s in self.seen],
            [len(s.plates) for s in self.seen],
            ".",
            markersize=3,
        )
        axes["c"].set(xlabel="time [s]", ylabel="plates in an image")
        with replacing(plot) as draft:
            figure.savefig(draft)
        return [plot, plates, targets]
