"""The settings of all of the bricklayer's parts, as one parameter file holds them."""

from dataclasses import dataclass, field
from typing import Any

from rm_arm.settings import ArmSettings
from rm_chassis.settings import ChassisSettings
from rm_common.dimensions import STAGE_TWO_REFIT, Dimensions
from rm_common.settings import Values, follow
from rm_common.supply import START
from rm_console.phone.settings import ConsoleSettings
from rm_console.settings import RemoteSettings
from rm_drivers.settings import BusSettings, check_layout
from rm_mission.settings import CopilotSettings, MissionSettings
from rm_nav.settings import GuardSettings, LocaliserSettings
from rm_planner.settings import PlannerSettings
from rm_vision.settings import VisionSettings


@dataclass(frozen=True)
class BricklayerSettings:
    """But for `robot`, each group is one node's."""

    robot: Dimensions = field(default_factory=Dimensions)
    chassis: ChassisSettings = field(default_factory=ChassisSettings)
    arm: ArmSettings = field(default_factory=ArmSettings)
    vision: VisionSettings = field(default_factory=VisionSettings)
    planner: PlannerSettings = field(default_factory=PlannerSettings)
    localiser: LocaliserSettings = field(default_factory=LocaliserSettings)
    mission: MissionSettings = field(default_factory=MissionSettings)
    copilot: CopilotSettings = field(default_factory=CopilotSettings)
    guard: GuardSettings = field(default_factory=GuardSettings)
    remote: RemoteSettings = field(default_factory=RemoteSettings)
    console: ConsoleSettings = field(default_factory=ConsoleSettings)

    def __post_init__(self) -> None:
        check_layout(self.buses)

    @property
    def buses(self) -> dict[str, BusSettings]:
        return {"chassis": self.chassis.can} | ({"arm": self.arm.can} if self.robot.has_arm else {})


def completed(values: Values) -> dict[str, Any]:
    """Unless they are told otherwise, all nodes take the same robot on the same field."""
    for node in ("mission", "guard"):
        values = follow(values, "console", node, "map")
    if values.get("mission.number", 0) > 1:
        values = {"planner.standby": True, **values}
    values = follow(values, "localiser", "planner", *START)
    return follow(values, "mission", "planner", "time_limit")


def for_stage_two(values: Values) -> dict[str, Any]:
    """Castles come and go in this stage, so those of a stage-one plan are no landmarks."""
    return {**STAGE_TWO_REFIT, **values, "localiser.use_castles": False}
