"""A fighting robot's `sim` node: the range, behind CAN buses and the sensors' topics."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from std_srvs.srv import SetBool

from rm_common import topics
from rm_common.ros import convert
from rm_common.settings import declarations, unknown, value_of
from rm_robots.fighters import FIGHTERS
from rm_sim.arena.drill import ARMING, hands_on, range_report
from rm_sim.arena.firing_range import FiringRange
from rm_sim.combat.settings import CombatSettings, checked, shared_with_sim
from rm_sim.ros.buses import Buses
from rm_sim.ros.stepping import SteppingNode

_SLACK = 0.03  # s by which a node may lag
_IMU_SLACK = 0.012  # s; the loops feel every bit of it
_TICKS_PER_ARMING = 250
_IMAGES = topics.IMAGE, topics.COMPRESSED_IMAGE
_SENSING: tuple[topics.Topic[Any], ...] = topics.GIMBAL_STATE, topics.FLIGHT_STATE
_SENSORS: tuple[topics.Topic[Any], ...] = (
    *(topics.IMU, topics.FLIGHT_IMU, topics.FIX, topics.GIMBAL_IMU, topics.REFEREE_BYTES),
    *(topics.CAMERA_INFO, *_IMAGES, topics.PLATES),
)


class RangeNode(SteppingNode[CombatSettings]):
    def __init__(self) -> None:
        super().__init__(CombatSettings())
        if (kind := self.declare_parameter("kind", "infantry").value) not in FIGHTERS:
            raise unknown("robot", kind, FIGHTERS)
        fighter, sim = FIGHTERS[kind], self.settings
        groups = {n: self.declare_group(k(), f"{n}.") for n, k in shared_with_sim(fighter).items()}
        groups |= {"sim": sim, "sim.truth": self.declare_group(groups["robot"], "truth.")}
        values = {
            f"{n}.{key}": value_of(g, key) for n, g in groups.items() for key in declarations(g)
        }
        settings = checked(fighter, values)
        self._range = FiringRange(fighter, settings)
        self.world, self.edges, hardware = self._range.world, [self], self._range.hardware
        hardware.camera.expose()  # it compiles, and a node that had found its bus would not wait
        self.buses = Buses(hardware.motors, settings.buses, "", self.pacer)
        specs = fighter.components(not sim.true_plates)
        made = {topic for spec in specs for topic in spec.outputs}
        needed = {topic for spec in specs for topic in spec.inputs} - made
        self._outlets = {topic: self.outlet(topic) for topic in _SENSORS if topic in needed}
        self._keep_pace(topics.AIM_PLAN, 1 / sim.camera_rate + _SLACK)
        for topic in made.intersection(_SENSING):
            self._keep_pace(topic, topic.period + _IMU_SLACK, lambda message: message.sensed)
        self._hands = self.outlet(topics.GUNNER) if sim.drill and not fighter.behaviour else None
        self._arm = self.create_client(SetBool, "launcher/arm") if sim.drill else None

    def send(self) -> None:
        for topic, value in self._range.hardware.readings():
            if (outlet := self._outlets.get(topic)) and (topic not in _IMAGES or outlet.wanted):
                outlet(value)
        self.buses.send(self.world.time)

    def step(self) -> None:
        self._range.step()

    def judge(self) -> None:
        shots, phase = self._range.hardware.judge.shots, self.world.ticks % _TICKS_PER_ARMING
        if self._hands is not None:
            command = hands_on(self._range)
            # Until it fires it lets go now and then, which a newly armed launcher waits for.
            self._hands(
                replace(
                    command,
                    trigger=command.trigger and (shots > 0 or phase > _TICKS_PER_ARMING / 4),
                )
            )
        due = not (phase or shots) and self._range.clock > ARMING
        if due and self._arm is not None and self._arm.service_is_ready():
            self._arm.call_async(SetBool.Request(data=True))

    def report(self) -> Mapping[str, object]:
        return range_report(self._range, self._range.clock)

    def _keep_pace(
        self, topic: topics.Topic[Any], lag: float, read: Any = convert.read_stamp
    ) -> None:
        def heard(stamp: float) -> None:
            self.pacer.heard(topic.name, stamp + lag if stamp else math.inf)

        self.listen(topics.Topic(topic.name, topic.type, read=read), heard, depth=1)
