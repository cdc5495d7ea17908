import math

import numpy as np
import pytest
from rig import START, Rig

from rm_arm.settings import ARM_MOTORS
from rm_common.supply import supply_slots
from rm_drivers import dji
from rm_sim.bricklayer.settings import checked
from rm_sim.devices.camera import Camera
from rm_sim.devices.speed_controller import SpeedController
from rm_sim.physics.set_up import match_scene
from rm_sim.settings import WorldSettings


def test_the_defaults_are_the_standard_world():
    world = checked({}).sim
    assert (world.wheel_friction, world.jaw_friction, world.brick_friction) == (0.7, 0.6, 0.4)
    assert (world.chain_friction, world.wheel_radius_error, world.position_error) == (
        1.5,
        0.01,
        0.02,
    )
    angles = (world.gyro_bias, world.gyro_noise, world.heading_error)
    assert np.degrees(angles) == pytest.approx((0.1, 0.1, 3))
    assert (world.camera_rate, world.camera_delay, world.camera_noise) == (30, 0.06, 4)
    rig = Rig()
    assert rig.world.model.body_subtreemass[rig.world.robot_bodies[0]] == pytest.approx(15.0)


def test_supply_bricks_are_off_by_up_to_20_mm_and_3_degrees():
    scene = match_scene({}, START, WorldSettings(), np.random.default_rng(0))
    errors = [a.pose.relative_to(b.pose) for a, b in zip(scene.bricks, supply_slots(), strict=True)]
    assert 0.019 < max(math.hypot(error.x, error.y) for error in errors) <= 0.02
    assert 2.9 < max(math.degrees(abs(error.yaw)) for error in errors) <= 3


@pytest.mark.parametrize(
    ("settings", "first_stamp", "first_arrival"),
    [({}, 0.06, 0.06), ({"sim.stamp_delay": 0.0}, 0.0, 0.06), ({"sim.stamp_delay": 0.1}, 0.1, 0.1)],
)
def test_images_come_at_30_hz_late_and_noisy_and_by_default_stamped_on_arrival(
    settings, first_stamp, first_arrival
):
    rig = Rig(settings=settings)
    camera, arrivals, stamps = Camera(rig.world, rig.random), [], []
    while rig.world.time < first_arrival + 0.99:
        if delivery := camera.poll():
            stamp, image = delivery
            arrivals.append(rig.world.time)
            stamps.append(stamp)
        rig.tick()
    assert arrivals == pytest.approx(first_arrival + np.arange(30) / 30, abs=0.002)
    assert stamps == pytest.approx(first_stamp + np.arange(30) / 30, abs=0.002)
    assert image.shape == (480, 640, 3)
    assert image[300:340, 20:100].std() == pytest.approx(4, abs=0.2)


def test_an_m2006_gives_more_than_3_amps_for_one_second_only():
    controller = SpeedController(ARM_MOTORS[0], 0)
    controller.receive(dji.COMMAND.pack(8000, 0, 0, 0))
    torques = [controller.torque(0.0, 0.002) for _ in range(1000)]
    assert (torques[490], torques[510], torques[-1]) == pytest.approx((1.44, 0.54, 0.54))


def test_a_motor_stops_pulling_at_its_no_load_speed():
    controller = SpeedController(dji.Wiring("wheel", 1, dji.M3508, 1), 0)
    controller.receive(dji.COMMAND.pack(32000, 0, 0, 0))
    speeds = (0.0, 482 * math.tau / 60)
    assert [controller.torque(speed, 0.002) for speed in speeds] == pytest.approx([6.0, 0.0])
