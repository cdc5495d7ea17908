"""Missions on ideal robots, without physics or pixels: quick enough to try the rare meetings."""

import itertools
import math
from dataclasses import replace
from functools import partial

import numpy as np

from rm_common import topics
from rm_common.boxes import Box, as_rows, gaps
from rm_common.dimensions import Dimensions
from rm_common.field import cell_at
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    ArmAction,
    ArmState,
    ChassisState,
    Driver,
    EnergyReading,
    Kind,
    Localisation,
    Mode,
    Odometry,
    Outcome,
    Piece,
    Presence,
    Progress,
    Stage,
    Traction,
)
from rm_common.runtime.lockstep import Lockstep
from rm_robots.bricklayer.components import MISSION
from rm_sim.bricklayer.settings import checked

STEP = 0.04
ROBOT = Dimensions()
CHASSIS = ChassisState(
    0.0, Mode.RUNNING, "", Driver.MISSION, 0.0, EnergyReading(0, 0), Traction(5.0)
)
ARM_SECONDS = {"pick": 1.2, "stow": 1.1, "fetch": 1.3, "place": 1.0, "park": 0.1, "cancel": 0.0}


class IdealRobot:
    """The real mission, with this object in the place of every other component."""

    def __init__(self, pose, number, delay=0.0, settings=None):
        settings = checked(
            {"mission.number": number, "mission.field_clear": True, **(settings or {})}
        )
        self.host = host = Lockstep([MISSION], settings, {topics.ALLIANCE: delay})
        self.mission = host["mission"]
        self.pose, self.twist, self.wanted = pose, Twist(), Twist()
        self.bricks, self.holding, self.laid = [], False, []
        self.laid_at = []  # the time and the place of each
        self.arm, self.alignment, self.due = Progress(), Progress(), {}
        self.dead, self.heard = False, True
        host.tap(topics.DRIVE[Driver.MISSION], lambda command: setattr(self, "wanted", command[1]))
        host.tap(topics.ARM_REQUEST, self._move_arm)
        host.tap(topics.ALIGN_REQUEST, self._align)

    @property
    def box(self):
        front = 0.55 if "arm" in self.due and self.twist.speed < 0.5 else 0.36
        return Box(self.pose.compose(Pose((front - 0.24) / 2)), front + 0.24, 0.5)

    def step(self, now):
        if self.dead:
            self._move(Twist(), 4.0)
            return
        self._finish_requests(now)
        chassis = replace(CHASSIS, stamp=now)
        arm = ArmState(
            now, Mode.RUNNING, "", True, "", self.arm, True, self.holding, (*self.bricks,), 0, 0, 0
        )
        host, self.wanted = self.host, Twist()
        host.publish(topics.CHASSIS_STATE, chassis)
        host.publish(topics.ARM_STATE, arm)
        host.publish(topics.ALIGN_STATE, self.alignment)
        host.publish(topics.LOCALISATION, Localisation(now, Pose(), 0, 0, 0))
        host.publish(topics.ODOM, Odometry(now, self.pose, self.twist))
        host.step()
        self._move(self.wanted, 6.0)

    def _move_arm(self, request):
        self.arm = Progress(request.number, Outcome.RUNNING)
        start = self.host.time
        if request.follows and "arm" in self.due:
            start, _ = self.due["leader"] = self.due.pop("arm")
        self.due["arm"] = start + ARM_SECONDS[request.action.value], request

    def _align(self, request):
        if not request.cancel:
            self.alignment = Progress(request.number, Outcome.RUNNING)
            self.due["align"] = self.host.time + 0.4, request

    def _move(self, wanted, acceleration):
        old = np.array([self.twist.vx, self.twist.vy, self.twist.yaw_rate])
        change = np.array([wanted.vx, wanted.vy, wanted.yaw_rate]) - old
        change *= min(1.0, acceleration * STEP / (abs(change) @ (1, 1, 0.38) + 1e-12))
        dx, dy, turn = ((old + change / 2) * STEP).tolist()
        self.twist = Twist(*(old + change).tolist())
        self.pose = self.pose.compose(Pose(yaw=turn / 2)).compose(Pose(dx, dy, turn / 2))

    def _finish_requests(self, now):
        for name, (time, request) in list(self.due.items()):
            if now < time:
                continue
            del self.due[name]
            if name == "align":
                self.alignment = Progress(request.number)
                self.pose = Pose(*request.near, self.pose.yaw).compose(Pose(-ROBOT.lift.reach))
                continue
            if name == "arm":
                self.arm = Progress(request.number)
            if request.action is ArmAction.PICK:
                self.bricks.append(request.colour)
            elif request.action is ArmAction.PLACE:
                spot = self.pose.apply((ROBOT.lift.reach, 0.0))
                self.laid.append((cell_at(*spot), colour := self.bricks.pop()))
                self.laid_at.append((now, spot))
                seen = Piece(Kind.BRICK, colour, Pose(*spot, self.pose.yaw), 0.0, Presence.SEEN)
                self.host.publish(topics.MAP, (*self.host.latest.get(topics.MAP, ()), seen))
            if request.action not in (ArmAction.PARK, ArmAction.CANCEL):
                self.holding = request.action in (ArmAction.PICK, ArmAction.FETCH)


class IdealField:
    def __init__(self, plan, starts, delay=0.08, start=True, settings=None):
        self.robots = [
            IdealRobot(pose, n * (len(starts) > 1), delay, settings)
            for n, pose in enumerate(starts, 1)
        ]
        self.time, self.least_gap = 0.0, math.inf
        for robot, other in itertools.permutations(self.robots, 2):
            robot.host.tap(topics.ALLIANCE, partial(self._relay, robot, other))
        for robot in self.robots:
            robot.host.publish(topics.PLAN, plan)
        self.step()
        for robot in self.robots * start:
            assert robot.host.call("mission/start").success

    def _relay(self, sender, receiver, report):
        if sender.heard and not sender.dead and report.number == sender.mission.settings.number:
            receiver.host.publish(topics.ALLIANCE, report)

    @property
    def laid(self):
        return [brick for robot in self.robots for brick in robot.laid]

    def play_until(self, seconds):
        while self.time < seconds and any(
            robot.mission.stage is Stage.PLAYING and not robot.dead for robot in self.robots
        ):
            self.step()
        return self

    def step(self):
        self.time += STEP
        for robot in self.robots:
            robot.host.advance(self.time)
        for robot in self.robots:
            robot.step(self.time)
        if len(self.robots) > 1 and math.dist(*(robot.pose.point for robot in self.robots)) < 1.5:
            boxes = as_rows(robot.box for robot in self.robots)
            self.least_gap = min(self.least_gap, float(gaps(*boxes)))
