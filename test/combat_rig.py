"""A fighter on the range, with a person's hands that the test moves."""

import math
from dataclasses import replace

from rm_common import topics
from rm_common.combat import GimbalCommand
from rm_common.geometry import Twist
from rm_common.messages import Driver
from rm_robots.fighters import FIGHTERS
from rm_sim.arena.crew import Crew
from rm_sim.arena.firing_range import FiringRange
from rm_sim.combat.settings import checked, simulated


class Rig:
    """In a setting's name, `__` stands for a dot. A `real` one does not know of the simulator."""

    def __init__(self, kind="infantry", real=False, camera=False, **settings):
        fighter = FIGHTERS[kind]
        values = {"sim.target": "still", "sim.true_plates": not camera, "sim.distance": 3.0}
        values = simulated(fighter, values | {k.replace("__", "."): v for k, v in settings.items()})
        if real:
            values["gimbal.can.interface"] = "socketcan"
        self.range = FiringRange(fighter, checked(fighter, values))
        self.range.warm_up, self.hardware, self.world = 0.0, self.range.hardware, self.range.world
        self.crew = Crew(self.hardware, fighter.components(camera))
        self.host, self.judge = self.crew.host, self.hardware.judge
        self.hands, self.program, self.twist = GimbalCommand(), None, None
        self.in_a_match = True

    def run(self, seconds, each_tick=lambda: None):
        for _ in range(round(seconds / 0.002)):
            if self.world.ticks % 10 == 0:
                for topic, value in (
                    (topics.GUNNER, self.hands),
                    (topics.GIMBAL_COMMAND, self.program),
                ):
                    if value is not None:
                        self.host.publish(topic, value)
                if self.twist is not None:
                    self.host.publish(topics.DRIVE[Driver.REMOTE], (0.0, self.twist))
            self.range.warm_up = 0.0 if self.in_a_match else math.inf
            self.crew.control()
            self.range.step()
            each_tick()
        return self

    def hold(self, **changes):
        self.hands = replace(self.hands, **changes)
        return self

    def drive(self, *speeds):
        self.twist = Twist(*speeds)
        return self

    def arm(self):
        self.run(0.2)
        answer = self.host.call("launcher/arm", True)
        assert answer.success, answer.message
        return self.run(0.8)

    @property
    def gimbal(self):
        return self.host.latest[topics.GIMBAL_STATE]

    @property
    def launcher(self):
        return self.host.latest[topics.LAUNCHER_STATE]

    @property
    def launcher_speeds(self):
        """Of the feeder and the two wheels."""
        return [abs(speed) for speed in self.hardware.motors["gimbal"].speeds[2:]]

    @property
    def barrel(self):
        """Its true yaw and pitch."""
        x, y, z = self.world.data.site("muzzle").xmat[::3]
        return math.atan2(y, x), math.asin(z)

    @property
    def place(self):
        return self.world.data.body("robot").xpos.copy()
