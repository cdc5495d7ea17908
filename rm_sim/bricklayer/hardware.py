"""A simulated bricklayer as its software meets it: motors on CAN buses, and sensors on topics."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rm_common import topics
from rm_common.alliance import alliance_starts
from rm_common.base import Base
from rm_common.boxes import Box, as_rows, gaps
from rm_common.errors import InputError
from rm_common.field import Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.runtime.component import Spec, Throttle
from rm_common.runtime.lockstep import Lockstep
from rm_common.supply import Slot
from rm_drivers.dji import Wiring
from rm_drivers.settings import BusSettings
from rm_nav.world_model import BORDER
from rm_sim.bricklayer.arm import ArmTrain
from rm_sim.bricklayer.beam import Beam
from rm_sim.bricklayer.model import BricklayerModel
from rm_sim.bricklayer.settings import TRUTH, AllSettings
from rm_sim.bricklayer.slips import Slips
from rm_sim.devices.camera import Camera
from rm_sim.devices.imu import Imu
from rm_sim.devices.motors import MotorBank, Wheels
from rm_sim.devices.power_meter import PowerMeter
from rm_sim.devices.scanner import Scanner
from rm_sim.physics.scene import OFF_STAGE, Scene
from rm_sim.physics.set_up import match_scene
from rm_sim.physics.world import World

IMAGES = topics.IMAGE, topics.COMPRESSED_IMAGE
SENSORS: tuple[topics.Topic[Any], ...] = (
    topics.IMU,
    topics.ENERGY,
    topics.BEAM,
    topics.SCAN,
    topics.CAMERA_INFO,
    *IMAGES,
)


class Hardware:
    """Of the world's robot `number`, counted from 0. It has a camera if it is given `pixels`."""

    def __init__(
        self,
        world: World,
        number: int,
        settings: AllSettings,
        random: np.random.Generator,
        pixels: np.random.Generator | None = None,
    ) -> None:
        self.world, truth = world, settings.sim.truth
        if settings.sim.pick_failures:
            Slips(world, number, settings.sim, random)
        self.imu = Imu(world, number, random)
        trains: dict[str, Any] = {"chassis": Wheels(world, number)}
        self.beam: Beam | None = None
        if truth.has_arm:
            trains["arm"] = self.arm_train = ArmTrain(world, number, truth, random)
            self.beam = Beam(world, world.robot_bodies[number], truth)
        self.motors = {
            name: MotorBank(world, train, _true_wiring(settings, name), random)
            for name, train in trains.items()
        }
        self.meter = PowerMeter(world, self.motors["chassis"], settings.chassis.power)
        self._throttle = Throttle(topics.BEAM)
        self.camera = None if pixels is None else Camera(world, pixels, number)
        self.scanner = Scanner(world, number, random) if truth.scanners else None

    def readings(self) -> Iterator[tuple[topics.Topic[Any], Any]]:
        """Call every tick."""
        if (reading := self.imu.poll()) is not None:
            yield topics.IMU, reading
        if (energy := self.meter.poll()) is not None:
            yield topics.ENERGY, energy
        if self.beam and self._throttle.due(self.world.time, broken := self.beam.broken()):
            yield topics.BEAM, broken
        if self.scanner is not None and (scan := self.scanner.poll()) is not None:
            yield topics.SCAN, scan
        if self.camera is not None and (picture := self.camera.poll()) is not None:
            yield topics.CAMERA_INFO, (picture[0], self.camera.intrinsics)
            yield from ((topic, picture) for topic in IMAGES)


class SimulatedRobot:
    """Components in lockstep with their hardware. A tick is `control`, then `world.step`."""

    def __init__(self, hardware: Hardware, specs: Sequence[Spec], settings: AllSettings) -> None:
        sim = settings.sim
        delays: dict[topics.Topic[Any], float] = {
            **dict.fromkeys(IMAGES, sim.detection_time),
            **dict.fromkeys((topics.PLAN, topics.PLANNER_STATE), sim.planning_time),
            topics.ALLIANCE: sim.radio_delay,
        }
        self.hardware, self.host = hardware, Lockstep(specs, settings, delays)

    def control(self) -> None:
        hardware, host = self.hardware, self.host
        host.advance(hardware.world.time)
        for topic, value in hardware.readings():
            host.publish(topic, value)
        host.step(hardware.motors)


def new_world(scene: Scene, settings: AllSettings, random: np.random.Generator) -> World:
    return World(scene, BricklayerModel(settings.sim), settings.sim, random)


def random_streams(seed: int) -> list[np.random.Generator]:
    """One each for the layout, the hardware and the pixels."""
    return np.random.default_rng(seed).spawn(3)


def set_out(
    settings: AllSettings,
    castles: Mapping[int, Colour],
    laid: Mapping[int, Colour] = {},
    start: Pose | None = None,
    people: int = 0,
    spare_bricks: int = 0,
) -> list[Hardware]:
    """A field for stage one, with these bricks already laid. Gives each robot that stands on it.

    The people and the spare bricks wait off stage.
    """
    sim = settings.sim
    layout, random, pixels = random_streams(sim.seed)
    first, *others = alliance_starts(start or sim.start, sim.robots)
    _require_room(first, sim.truth.base)
    scene = match_scene(castles, first, sim, layout, others)
    bricks = (Slot(laid[cell], Pose(*cell_centre(cell))) for cell in sorted(laid))
    spares = (Slot(Colour.RED, Pose(OFF_STAGE[0], float(n))) for n in range(spare_bricks))
    scene = replace(scene, bricks=(*scene.bricks, *bricks, *spares), people=people)
    world = new_world(scene, settings, random)
    return [Hardware(world, number, settings, random, pixels) for number in range(sim.robots)]


def _require_room(start: Pose, base: Base) -> None:
    if gaps(as_rows([Box(start, base.length, base.width)]), BORDER).min() < 0.0:
        raise InputError(
            f"a chassis of {base.length:g} x {base.width:g} m would start in the field's wall; "
            "give it a start pose with more room"
        )


def _true_wiring(settings: AllSettings, name: str) -> list[Wiring]:
    believed: BusSettings = getattr(settings, name).can
    true = getattr(settings.sim.truth, name).can
    try:
        return replace(believed, ids=true.ids, reversed=true.reversed).wiring()
    except InputError as error:
        raise InputError(f"{TRUTH}{name}.{error}") from None
