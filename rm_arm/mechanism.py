"""Lift, gripper and store together, with the bricks that they are believed to hold."""

from collections.abc import Sequence

from rm_arm.gripper import Gripper
from rm_arm.lift import Lift
from rm_arm.settings import ArmSettings
from rm_arm.store import Store
from rm_common.dimensions import Dimensions
from rm_common.field import Colour
from rm_common.messages import ArmRequest
from rm_drivers.motors import Motor


class Setback(Exception):  # noqa: N818
    """The action cannot succeed, but the arm is sound and backs out."""


class ArmFault(Exception):  # noqa: N818
    """The arm must stop until it is reset, and with `loses_home` then be homed again."""

    def __init__(self, reason: str, loses_home: bool = False) -> None:
        super().__init__(reason)
        self.loses_home = loses_home


class Mechanism:
    def __init__(self, motors: Sequence[Motor], robot: Dimensions, settings: ArmSettings) -> None:
        *lift_motors, grip_motor, chain_motor = motors
        self.robot, self.settings = robot, settings
        self.lift = Lift(lift_motors, robot, settings.lift)
        self.gripper = Gripper(grip_motor, robot.gripper, settings.grip)
        self.store = Store(chain_motor, robot.store, settings.store)
        self.homed = False
        self.holding = False
        self.held_colour: Colour | None = None
        self.next_request: ArmRequest | None = None  # which follows the running action at once
        self.beam_broken: bool | None = None  # None without a signal

    @property
    def outside_store(self) -> bool:
        return self.lift.outside_store(self.holding)

    def configure(self, settings: ArmSettings) -> None:
        self.settings = settings
        self.lift.axis.settings = settings.lift
        self.gripper.settings = self.gripper.axis.settings = settings.grip
        self.store.axis.settings = settings.store

    def measure(self, beam_broken: bool | None) -> None:
        self.beam_broken = beam_broken
        for part in (self.lift, self.gripper, self.store):
            part.axis.measure()

    def currents(self, dt: float) -> list[float]:
        return [
            *self.lift.currents(dt, self.holding),
            self.gripper.current(dt),
            self.store.current(dt, self.outside_store),
        ]

    def take(self, from_shelf: bool, colour: Colour | None = None) -> None:
        self.holding = True
        self.gripper.note_grip()
        self.held_colour = self.store.bricks.pop() if from_shelf else colour

    def let_go(self, onto_shelf: bool) -> None:
        if self.holding and onto_shelf:
            self.store.grips[len(self.store.bricks)] = self.gripper.grip
            self.store.bricks.append(self.held_colour)
        self.holding = False
        self.gripper.open()

    def want_shelf(self) -> None:
        """Call for the shelf that the gripper could use next."""
        if self.holding:
            self.store.want_free_shelf()
        else:
            self.store.want_last_brick()

    def read_beam(self) -> bool | None:
        """Whether the beam is broken, or None on a robot that has none."""
        if self.settings.beam.source == "none":
            return None
        if self.beam_broken is None:
            raise ArmFault("no signal from the store's beam; check its wiring and arm.beam.source")
        return self.beam_broken

    def expect_beam(self, broken: bool) -> None:
        if self.read_beam() not in (None, broken):
            seen = "no brick" if broken else "a brick"
            raise ArmFault(
                f"the beam sees {seen} on the shelf, against a count of "
                f"{len(self.store.bricks)}; check the shelves and the beam",
                loses_home=True,
            )
