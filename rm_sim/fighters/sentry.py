"""The simulated sentry, with its rail."""

from xml.etree.ElementTree import Element

from rm_chassis.settings import PowerSettings
from rm_common.armour import SENTRY_LAYOUT
from rm_common.control import clamp
from rm_common.settings import value_of
from rm_common.turret import Carriage
from rm_drivers.dji import M3508
from rm_sim.arena.structures import frame_at
from rm_sim.combat.plates import add_plate
from rm_sim.devices.motors import MotorBank, Shafts
from rm_sim.devices.power_meter import PowerMeter
from rm_sim.fighters.body import GIMBAL_MASS, Body
from rm_sim.physics.chassis import DARK, METAL, rename
from rm_sim.physics.mjcf import HULL, WALL, add, add_box, meet_other_robots
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import Physics

_CARRIAGE, _HANGS = (0.5, 0.3, 0.2), -0.13  # m: its size, and its middle against the rail
_PLATE_RADIUS = 0.19  # m
_SECTION, _POST = (0.18, 0.06), 0.12  # m
_ROLLING, _GRIP = 8.0, 130.0  # N
_BUFFERS = (-300.0, -12.0)  # MuJoCo's stiffness and damping, of the springs that it rebounds on


class Sentry(Body):
    LAYOUT = SENTRY_LAYOUT
    WARM_UP = 15.0  # it finds the rail's ends

    def build(self, root: Element, world: Element) -> None:
        frame, (travel, height) = (
            frame_at(world, self.start),
            (self.start.travel, self.start.height),
        )
        self._carriage: Carriage = value_of(self.settings, "sim.truth.carriage")
        span = travel + _CARRIAGE[0] + 2 * _POST
        add_box(frame, 0, METAL, (0, 0, height), (span + _POST, *_SECTION))
        for side in (-1, 1):
            add_box(frame, WALL, METAL, (side * span / 2, 0, height / 2), (_POST, _POST, height))
        along = self.random.uniform(-0.4, 0.4) * travel
        body = add(frame, "body", name="robot", pos=(along, 0, height), sleep="never")
        add(
            body, "joint", name="robot", type="slide", axis=(1, 0, 0), frictionloss=_ROLLING,
            range=(-travel / 2 - along, travel / 2 - along), solreflimit=_BUFFERS,
        )  # fmt: skip
        add_box(body, HULL, DARK, (0, 0, _HANGS), _CARRIAGE, mass=self._carriage.mass - GIMBAL_MASS)
        for number, heading in enumerate(SENTRY_LAYOUT.headings):
            add_plate(body, number, heading, (_PLATE_RADIUS, _HANGS), SENTRY_LAYOUT)
        self.add_gimbal(body)
        rename(body, self.prefix)
        meet_other_robots(body, self.number)

    def fit(self, world: Physics) -> MotorBank:
        sim, error = self.settings.sim, self.random.uniform(-1, 1)
        radius = self._carriage.wheel_radius * (1 + error * sim.wheel_radius_error)
        wheel = _RailWheel(world, self.prefix, radius, self._carriage.mass)
        motors = MotorBank(world, wheel, self.settings.buses["rail"].wiring(), self.random)
        self.meter = PowerMeter(
            world, motors, PowerSettings(sim.rules.power_limit, sim.rules.buffer)
        )
        return motors


class _RailWheel:
    """It is pressed on the rail, and slips if it is driven harder than that allows."""

    def __init__(self, world: Physics, prefix: str, radius: float, mass: float) -> None:
        self._joint, self._radius, self._mass = world.data.joint(f"{prefix}robot"), radius, mass
        self._rim_mass = world.settings.rotor_inertia * M3508.inertia / radius**2
        self._angle = self._rim_speed = 0.0

    def drive(self, torques: list[float]) -> None:
        free = self._rim_speed + torques[0] / self._radius / self._rim_mass * TIME_STEP
        sticking = (free - self._joint.qvel[0]) / (1 / self._rim_mass + 1 / self._mass) / TIME_STEP
        self._joint.qfrc_applied[0] = force = clamp(float(sticking), _GRIP)
        self._rim_speed = free - force / self._rim_mass * TIME_STEP
        self._angle += self._rim_speed / self._radius * TIME_STEP

    def shafts(self) -> Shafts:
        return [self._angle], [self._rim_speed / self._radius]
