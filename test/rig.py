"""The real chassis, arm and vision in a small simulated scene, for tests to drive by hand."""

import numpy as np

from rm_common import topics
from rm_common.dimensions import Dimensions
from rm_common.field import Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import ArmAction, ArmRequest, DriveCommand, Driver, Outcome
from rm_common.supply import Slot
from rm_planner.board import builtin_board
from rm_robots.bricklayer.components import ARM, CHASSIS, VISION
from rm_sim.bricklayer.hardware import Hardware, SimulatedRobot, new_world
from rm_sim.bricklayer.settings import checked
from rm_sim.devices.camera import Camera
from rm_sim.physics.scene import TIME_STEP, Scene
from rm_sim.referees.stage_one import Referee

START = Pose(4.665, 4.665, 0.0)  # the middle of the field
REACH = Dimensions().lift.reach


def brick_at(x, y=0.0, yaw=0.0, colour=Colour.RED):
    """A brick, placed relative to the robot's start."""
    return Slot(colour, START.compose(Pose(x, y, yaw)))


class Rig:
    def __init__(self, bricks=(), board=None, start=START, seed=0, settings=None, vision=False):
        self.settings, self.random = checked(settings or {}), np.random.default_rng(seed)
        scene = Scene(board.castles if board else {}, tuple(bricks), start)
        self.world = new_world(scene, self.settings, self.random)
        pixels = self.random if vision else None
        self.hardware = Hardware(self.world, 0, self.settings, self.random, pixels)
        banks = self.hardware.motors.values()
        self.speed_controllers = [each for bank in banks for each in bank.speed_controllers]
        self._specs = [CHASSIS, ARM, *[VISION] * vision]
        self.boot()
        self.referee = Referee(self.world, board or builtin_board(2))
        self.driver = Driver.MISSION
        self.watchers = []
        self.requests = 0

    def boot(self):
        """Start the robot's computer, and switch its motors on."""
        self.robot = SimulatedRobot(self.hardware, self._specs, self.settings)
        self.host = self.robot.host
        self.chassis, self.arm = self.host["chassis"].controller, self.host["arm"].controller
        self.chassis.safety.enable(True)
        self.arm.safety.enable(True)

    @property
    def pose(self):
        """The true pose, relative to the start."""
        return self.referee.robot_pose().relative_to(self.world.scene.start)

    def joint(self, name):
        return float(self.world.data.joint(name).qpos[0])

    def jam(self, name):
        self.world.model.joint(name).frictionloss[0] = self.world.model.joint(name).damping[0] = 1e5

    def brick_position(self, number):
        return self.world.data.geom_xpos[self.world.brick_geoms[number]].copy()

    def tick(self, twist=None):
        world = self.world
        if twist is not None:
            self.chassis.drive(DriveCommand(world.time, self.driver, twist))
        self.robot.control()
        world.step()
        self.referee.watch()
        for watcher in self.watchers:
            watcher()

    def run(self, seconds, twist=None):
        for _ in range(round(seconds / TIME_STEP)):
            self.tick(twist)

    def run_until(self, condition, seconds=20.0):
        deadline = self.world.time + seconds
        while not condition():
            assert self.world.time < deadline, f"still waiting, with {self.arm.state()}"
            self.tick()

    def go_to(self, pose):
        """Steer by the truth, to set a test up."""
        for _ in range(900):
            error = pose.relative_to(self.pose)
            self.tick(Twist(4 * error.x, 4 * error.y, 4 * error.yaw))
        self.run(0.05, Twist())

    def align(self, request, during=lambda: None):
        self.host.publish(topics.ALIGN_REQUEST, request)
        self.tick()
        while self.host.latest[topics.ALIGN_STATE].outcome is Outcome.RUNNING:
            during()
            self.tick()
        return self.host.latest[topics.ALIGN_STATE]

    def begin(self, action, colour=Colour.RED):
        self.requests += 1
        return self.arm.request(ArmRequest(self.requests, action, colour))

    def finish(self):
        self.run_until(lambda: self.arm.state().progress.outcome is not Outcome.RUNNING)
        return self.arm.state().progress

    def attempt(self, action, colour=Colour.RED):
        self.begin(action, colour)
        return self.finish()

    def do(self, *actions, colour=Colour.RED):
        for action in actions:
            progress = self.attempt(action, colour)
            assert progress.outcome is Outcome.SUCCEEDED, progress
        return self


def homed(**arguments):
    """A homed rig, whose jaws started open so that a brick may stand between them."""
    rig = Rig(**arguments)
    for jaw in ("left_jaw", "right_jaw"):
        rig.world.data.joint(jaw).qpos[0] = 0.09
    rig.arm.safety.enable(False)
    rig.run(0.01)
    rig.arm.safety.enable(True)
    camera, rig.hardware.camera = rig.hardware.camera, None  # there is nothing to see meanwhile
    rig.do(ArmAction.HOME)
    rig.hardware.camera = camera and Camera(rig.world, rig.random)
    return rig


def move_brick(world, number, x, y, z=0.0375):
    """A hand reaches in and moves a brick."""
    model = world.model
    address = model.jnt_qposadr[model.body(f"brick_{number}").jntadr[0]]
    world.data.qpos[address : address + 3] = x, y, z
