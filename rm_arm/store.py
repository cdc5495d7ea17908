"""The conveyor store: which shelves hold what, and which one stands at the loading height."""

from rm_arm.axis import Axis
from rm_arm.settings import StoreSettings
from rm_common.dimensions import SHELVES, StoreGeometry
from rm_common.field import Colour
from rm_common.messages import Grip
from rm_drivers.motors import Motor


class Store:
    """Shelf 0 is filled first, then rises to bring shelf 1 to the loading height, and so on."""

    def __init__(self, motor: Motor, geometry: StoreGeometry, settings: StoreSettings) -> None:
        self.axis = Axis([motor], geometry.sprocket_radius, settings)
        self.bricks: list[Colour | None] = []
        self.grips = [Grip.SIDES] * SHELVES  # by which each shelf's brick was put there
        self.wanted_shelf: int | None = None
        self._geometry = geometry

    @property
    def full(self) -> bool:
        return len(self.bricks) == SHELVES

    @property
    def ready(self) -> bool:
        """Whether the wanted shelf stands still at the loading height."""
        return self.axis.arrived and self.axis.target == self._wanted_travel()

    @property
    def top_travel(self) -> float:
        return (SHELVES - 1) * self._geometry.pitch

    def set_homed(self) -> None:
        self.axis.set_position(self._geometry.upper_stop)

    def want_free_shelf(self) -> None:
        self.wanted_shelf = min(len(self.bricks), SHELVES - 1)

    def want_last_brick(self) -> None:
        self.wanted_shelf = max(len(self.bricks) - 1, 0)

    def stop(self) -> None:
        self.wanted_shelf = None
        self.axis.hold()

    def current(self, dt: float, gripper_outside: bool) -> float:
        # The interlock: a step waits here until the gripper has left.
        if gripper_outside and (travel := self._wanted_travel()) is not None:
            self.axis.move_to(travel)
        return self.axis.current(dt)

    def _wanted_travel(self) -> float | None:
        return None if self.wanted_shelf is None else self.wanted_shelf * self._geometry.pitch
