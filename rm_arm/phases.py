"""The arm's states, and the order in which each action passes through them."""

from enum import Enum

from rm_common.messages import ArmAction


class Phase(Enum):
    UNHOMED = "unhomed"
    IDLE = "idle"
    FAULT = "fault"
    JOGGING = "jogging"
    HOMING_LIFT = "homing the lift"
    HOMING_JAWS = "homing the jaws"
    HOMING_CHAIN = "homing the chain"
    COUNTING = "counting the store"
    OPENING = "opening the jaws"
    LOWERING = "lowering"
    GRIPPING = "gripping"
    SQUEEZING = "squeezing"
    RELEASING = "releasing"
    RAISING = "raising"
    STEPPING = "stepping the chain"
    ENTERING = "entering the store"
    LEAVING = "leaving the store"


RESTING = frozenset({Phase.UNHOMED, Phase.IDLE, Phase.FAULT})
LIFT_HOMED = frozenset({Phase.HOMING_CHAIN, Phase.COUNTING})  # though the arm is not yet

SEQUENCES = {
    ArmAction.HOME: (Phase.HOMING_LIFT, Phase.HOMING_JAWS, Phase.HOMING_CHAIN, Phase.COUNTING),
    ArmAction.PICK: (Phase.OPENING, Phase.LOWERING, Phase.GRIPPING, Phase.RAISING),
    ArmAction.STOW: (Phase.STEPPING, Phase.ENTERING, Phase.RELEASING, Phase.LEAVING),
    ArmAction.FETCH: (Phase.OPENING, Phase.STEPPING, Phase.ENTERING, Phase.GRIPPING, Phase.LEAVING),
    ArmAction.PARK: (Phase.RAISING,),
    ArmAction.PLACE: (Phase.LOWERING, Phase.RELEASING, Phase.RAISING),
    ArmAction.SQUEEZE: (
        Phase.OPENING,
        Phase.LOWERING,
        Phase.SQUEEZING,
        Phase.RELEASING,
        Phase.RAISING,
    ),
}

# What to check when a state times out.
TIMEOUT_ADVICE = {
    Phase.HOMING_LIFT: "the lift found no lower stop; check its belts",
    Phase.HOMING_JAWS: "the jaws found no outer stop; check the pinion",
    Phase.HOMING_CHAIN: "the chain found no upper stop; check that it is on its sprockets",
    Phase.COUNTING: "check the chain for a jam",
    Phase.OPENING: "check the jaws for a jam",
    Phase.LOWERING: "something is under the gripper",
    Phase.GRIPPING: "the jaws did not come to rest; check the pinion",
    Phase.SQUEEZING: "the jaws did not come to rest; check the pinion",
    Phase.RELEASING: "check the jaws for a jam",
    Phase.RAISING: "check the lift for a jam",
    Phase.STEPPING: "check the chain for a jam",
    Phase.ENTERING: "something is in the way on the shelf",
    Phase.LEAVING: "the gripper is caught in the store",
}
