"""Missions on ideal robots, without physics or pixels: quick enough to try the rare meetings."""

import math
from collections import deque

import numpy as np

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
    Localisation,
    Mode,
    Odometry,
    Outcome,
    Progress,
    Stage,
)
from rm_mission.settings import MissionSettings
from rm_mission.skills.context import Inputs
from rm_mission.stage_one.mission import Mission

STEP = 0.04
ROBOT = Dimensions()
ARM_SECONDS = {"pick": 1.2, "stow": 1.1, "fetch": 1.3, "place": 1.0, "park": 0.1, "cancel": 0.0}


class IdealRobot:
    def __init__(self, pose, number, **settings):
        self.mission = Mission(ROBOT, MissionSettings(number=number, field_clear=True, **settings))
        self.pose, self.twist = pose, Twist()
        self.bricks, self.holding, self.laid = [], False, []
        self.arm, self.alignment, self.due = Progress(), Progress(), {}
        self.ally, self.dead, self.heard = None, False, True

    @property
    def box(self):
        front = 0.55 if "arm" in self.due and self.twist.speed < 0.5 else 0.36
        return Box(self.pose.compose(Pose((front - 0.24) / 2)), front + 0.24, 0.5)

    def step(self, now):
        if self.dead:
            self._move(Twist(), 4.0)
            return
        self._finish_requests(now)
        chassis = ChassisState(now, Mode.RUNNING, "", Driver.MISSION, 0.0, EnergyReading(0, 0))
        arm = ArmState(
            now, Mode.RUNNING, "", True, "", self.arm, True, self.holding, (*self.bricks,), 0, 0, 0
        )
        odometry, located = Odometry(now, self.pose, self.twist), Localisation(now, Pose(), 0, 0, 0)
        outputs = self.mission.step(
            Inputs(now, odometry, chassis, located, arm, self.alignment, self.ally)
        )
        if outputs.arm:
            self.arm = Progress(outputs.arm.number, Outcome.RUNNING)
            self.due["arm"] = now + ARM_SECONDS[outputs.arm.action.value], outputs.arm
        if outputs.align and not outputs.align.cancel:
            self.alignment = Progress(outputs.align.number, Outcome.RUNNING)
            self.due["align"] = now + 0.4, outputs.align
        self._move(outputs.drive.twist if outputs.drive else Twist(), 6.0)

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
            self.arm = Progress(request.number)
            if request.action is ArmAction.PICK:
                self.bricks.append(request.colour)
            elif request.action is ArmAction.PLACE:
                spot = self.pose.apply((ROBOT.lift.reach, 0.0))
                self.laid.append((cell_at(*spot), self.bricks.pop()))
            if request.action not in (ArmAction.PARK, ArmAction.CANCEL):
                self.holding = request.action in (ArmAction.PICK, ArmAction.FETCH)


class IdealField:
    def __init__(self, plan, starts, delay=0.08, **settings):
        self.robots = [IdealRobot(start, n, **settings) for n, start in enumerate(starts, 1)]
        self.time, self.least_gap = 0.0, math.inf
        self._delay, self._on_air = delay, deque()
        for robot in self.robots:
            robot.mission.start(plan)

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
        for robot, other in zip(self.robots, self.robots[::-1], strict=True):
            robot.step(self.time)
            if robot is other:
                return
            if robot.heard and not robot.dead and (report := robot.mission.report()):
                self._on_air.append((report, other))
        while self._on_air and self._on_air[0][0].stamp + self._delay <= self.time + STEP + 1e-6:
            report, receiver = self._on_air.popleft()
            receiver.ally = report
        if math.dist(*(robot.pose.point for robot in self.robots)) < 1.5:
            boxes = as_rows(robot.box for robot in self.robots)
            self.least_gap = min(self.least_gap, float(gaps(*boxes)))
