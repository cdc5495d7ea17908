import dataclasses
import math

import cv2
import numpy as np
import pytest
from rig import REACH, Rig, brick_at
from vision_rig import MOUNT, needs_gl, photograph, stage_with

from rm_common.camera import camera_matrix, distortion_coefficients, optical_axes
from rm_common.errors import InputError
from rm_common.field import CELL_SIZE, PAINT, Colour, cell_centre
from rm_common.geometry import Pose, wrap
from rm_common.messages import Intrinsics, Kind
from rm_common.supply import supply_pose
from rm_planner.board import builtin_board
from rm_sim.datasets.scenes import StillScene, random_stage
from rm_sim.devices.camera import INTRINSICS, Camera
from rm_sim.settings import WorldSettings
from rm_vision.detection.blobs import Picture
from rm_vision.detection.detector import Detector
from rm_vision.detection.edges import gradients
from rm_vision.detection.view import project, view_of
from rm_vision.settings import ColourSettings, VisionSettings

RENDERERS = [pytest.param(False, id="painter"), pytest.param(True, id="mujoco", marks=needs_gl)]


def detect(picture, lens=None):
    return Detector(MOUNT, lens or picture.intrinsics, VisionSettings()).observe(0, picture.image)


def assert_finds_exactly(stage, picture, tolerance=0.005):
    found = detect(picture).detections
    assert len(found) == len(stage.pieces)
    assert all(0 < seen.confidence <= 1 for seen in found)
    for piece in stage.pieces:
        seen = min(found, key=lambda seen: math.dist(seen.pose.point, piece.pose.point))
        assert (seen.kind, seen.colour) == (piece.kind, piece.colour)
        assert seen.base_colour is piece.base_colour
        assert math.dist(seen.pose.point, piece.pose.point) < tolerance
        symmetry = math.pi if piece.kind is Kind.BRICK else math.pi / 2
        assert abs(wrap(seen.pose.yaw - piece.pose.yaw, symmetry)) < math.radians(2)


def detector_for(rig):
    return Detector(rig.settings.robot.camera, INTRINSICS, rig.settings.vision)


def look(**scene):
    rig = Rig(**scene)
    rig.world.data.joint("lift").qpos[0], rig.world.data.joint("wrist").qpos[0] = 1.45, -1.45
    rig.tick()
    return detector_for(rig).observe(0.0, Camera(rig.world, rig.random).expose())


@pytest.mark.parametrize("colour", Colour)
@pytest.mark.parametrize(
    ("x", "y", "yaw", "tolerance"),
    [(REACH, 0, 0, 0.003), (0.6, 0.3, 0.6, 0.005), (0.7, -0.1, -1.3, 0.006), (1.1, 0.2, 0.2, 0.02)],
)
def test_a_brick_is_found_with_its_pose(colour, x, y, yaw, tolerance):
    (found,) = look(bricks=[brick_at(x, y, yaw, colour)]).detections
    assert (found.kind, found.colour) == (Kind.BRICK, colour)
    assert math.dist(found.pose.point, (x, y)) < tolerance
    assert abs(wrap(found.pose.yaw - yaw, math.pi)) < 5 * tolerance


@pytest.mark.parametrize("cell", [19, 28, 36, 22])
def test_a_castle_is_told_from_a_brick(cell):
    board = builtin_board(2)
    start = Pose(*cell_centre(cell), 0.3).compose(Pose(-0.7, -0.1))
    found = min(look(board=board, start=start).detections, key=lambda found: found.pose.x)
    assert (found.kind, found.colour) == (Kind.CASTLE, board.castles[cell])
    assert math.dist(found.pose.point, (0.7, 0.1)) < 0.01
    assert found.pose.yaw == pytest.approx(-0.3, abs=0.03)


@pytest.mark.parametrize("gap", [0.002, 0.01, 0.04])
def test_bricks_end_to_end_are_two(gap):
    seen = look(bricks=[brick_at(0.45), brick_at(0.7 + gap, 0.012)]).detections
    near, far = sorted(found.pose.point for found in seen)
    assert math.dist(near, (0.45, 0.0)) < 0.005
    assert math.dist(far, (0.7 + gap, 0.012)) < 0.012


def test_a_brick_cut_by_the_frame_is_marked_and_still_placed():
    (found,) = look(bricks=[brick_at(0.45, -0.17)]).detections
    assert found.partial
    assert found.box[0] + found.box[2] == INTRINSICS.width
    assert math.dist(found.pose.point, (0.45, -0.17)) < 0.005


@pytest.mark.parametrize("with_gl", RENDERERS)
@pytest.mark.parametrize("seed", range(4))
def test_bricks_are_placed_under_any_light_blur_and_lens(seed, with_gl):
    places = [(REACH, 0, 0.1), (0.6, 0.4, 1.0), (0.85, 0.15, -0.6), (0.8, -0.2, 0.4)]
    stage = stage_with(*zip(places, Colour, strict=True))
    assert_finds_exactly(stage, photograph(stage, 1.0, seed, with_gl))


@pytest.mark.parametrize("with_gl", RENDERERS)
def test_a_castle_of_two_colours_is_one_castle(with_gl):
    stage = StillScene()
    stage.add_castle(Pose(0.8, 0.2, 0.5), Colour.RED, base_colour=Colour.BLUE)
    assert_finds_exactly(stage, photograph(stage, with_gl=with_gl))


@pytest.mark.parametrize("with_gl", RENDERERS)
@pytest.mark.parametrize("second", [Colour.GREEN, Colour.RED])
def test_bricks_side_by_side_are_two(second, with_gl):
    stage = stage_with(((0.6, 0.1, 0), Colour.GREEN), ((0.63, 0.226, 0), second))
    assert_finds_exactly(stage, photograph(stage, with_gl=with_gl))


@pytest.mark.parametrize("with_gl", RENDERERS)
@pytest.mark.parametrize(("yaw", "slip"), [(0.1, 0.012), (0.8, -0.01), (1.5, 0.008), (2.2, 0.03)])
def test_a_small_step_tells_a_flush_pair_from_a_crosswise_one(yaw, slip, with_gl):
    stage = StillScene()
    for side in (-0.5, 0.5):
        stage.add_brick(Pose(0.9, 0.2, yaw).compose(Pose(side * slip, side * 0.126)), Colour.RED)
    assert_finds_exactly(stage, photograph(stage, with_gl=with_gl), tolerance=0.01)


@pytest.mark.parametrize("with_gl", RENDERERS)
@pytest.mark.parametrize("colour", [Colour.BLUE, Colour.YELLOW])
def test_a_brick_is_found_on_a_floor_of_its_own_colour(colour, with_gl):
    stage = StillScene(supply_pose(colour, 0.0, 0.93), WorldSettings(supply_floor=colour.value))
    for y in (0.0, 0.311):
        stage.add_brick(Pose(0.45, y, 0.03), colour)
    assert_finds_exactly(stage, photograph(stage, with_gl=with_gl))


@pytest.mark.parametrize("with_gl", RENDERERS)
def test_wood_a_hand_a_mat_and_a_crate_are_no_bricks(with_gl):
    stage = StillScene()
    stage.add_box(Pose(0.5, 0.0, 0.2), (0.25, 0.125, 0.075), (0.72, 0.55, 0.33))
    stage.add_box(Pose(0.6, 0.4, 0.5), (0.35, 0.2, 0.002), PAINT[Colour.GREEN])
    stage.add_box(Pose(1.1, 0.5, 0.3), (0.45, 0.35, 0.22), PAINT[Colour.BLUE])
    stage.add_hand(Pose(0.8, 0.0, 2.0), 0.1)
    assert detect(photograph(stage, with_gl=with_gl)).detections == ()


@pytest.mark.parametrize(("x", "length", "width"), [(0.9, 0.42, 0.15), (1.1, 0.3, 0.27)])
def test_a_mat_with_the_outline_of_a_brick_is_none(x, length, width):
    stage = StillScene()
    stage.add_box(Pose(x, 0.18), (length, width, 0.002), PAINT[Colour.BLUE])
    assert detect(photograph(stage)).detections == ()


def test_confidence_falls_when_something_covers_the_brick():
    stage = stage_with(((0.6, 0.2, 0.3), Colour.RED))
    (clear,) = detect(photograph(stage)).detections
    stage.add_box(Pose(0.53, 0.2, 1.6), (0.4, 0.02, 0.01), (0.8, 0.8, 0.8), underside=0.1)
    (covered,) = detect(photograph(stage)).detections
    assert covered.confidence < clear.confidence - 0.03 < 1
    assert math.dist(covered.pose.point, (0.6, 0.2)) < 0.005


@needs_gl
def test_most_bricks_of_cluttered_scenes_are_found():
    errors = []
    for seed in range(6):
        picture = photograph(random_stage(np.random.default_rng(seed)), 1.0, seed, with_gl=True)
        found = [seen.pose.point for seen in detect(picture).detections]
        errors += [
            min(math.dist(point, piece.pose.point) for point in found)
            for piece, visible in picture.visible.items()
            if visible >= 0.5 and math.dist(piece.pose.point, (MOUNT.x, MOUNT.y)) <= 1.5
        ]
    assert len(errors) > 20
    assert np.mean(np.array(errors) < 0.03) > 0.9


def test_distortion_is_taken_from_the_intrinsics():
    picture = photograph(stage_with(((0.6, -0.2, 0.3), Colour.RED)), 1.0, seed=3)
    assert picture.intrinsics.distortion[0] < -0.1
    (corrected,), uncorrected = detect(picture).detections, detect(picture, INTRINSICS).detections
    assert math.dist(corrected.pose.point, (0.6, -0.2)) < 0.002
    assert all(math.dist(seen.pose.point, (0.6, -0.2)) > 0.008 for seen in uncorrected)


def test_projection_agrees_with_opencv_for_all_eight_coefficients():
    distortion = (-0.2, 0.06, 0.003, -0.002, 0.01, 0.05, 0.01, 0.002)
    lens = dataclasses.replace(INTRINSICS, focal_y=330.0, distortion=distortion)
    points = np.random.default_rng(0).uniform((0.4, -0.1, 0), (1.2, 0.5, 0.15), (20, 3))
    rays = (points - (MOUNT.x, MOUNT.y, MOUNT.z)) @ optical_axes(MOUNT).T
    expected, _ = cv2.projectPoints(
        rays, np.zeros(3), np.zeros(3), camera_matrix(lens), distortion_coefficients(lens)
    )
    ours = [project.py_func(view_of(MOUNT, lens), *point) for point in points]
    assert np.array(ours) == pytest.approx(expected.reshape(-1, 2))


def test_gradients_are_those_of_opencv_in_the_strongest_channel():
    planes = np.random.default_rng(0).integers(0, 256, (3, 20, 37), np.uint8)
    each = np.array([cv2.spatialGradient(plane) for plane in planes])
    strongest = abs(each).sum(axis=1, keepdims=True).argmax(axis=0, keepdims=True)
    (expected,) = np.take_along_axis(each, strongest, axis=0)
    assert (np.array(gradients(planes)) == expected)[:, 1:-1, 1:-1].all()


@pytest.mark.parametrize("size", [(320, 240), (1280, 960), (901, 677)])
def test_other_resolutions_give_the_same_pose(size):
    picture = photograph(stage_with(((0.6, 0.1, 0.3), Colour.RED)))
    (width, height), scale = size, np.array(size) / (640, 480)
    lens = Intrinsics(width, height, *(320 * scale), (width - 1) / 2, (height - 1) / 2)
    image = cv2.resize(picture.image, size, interpolation=cv2.INTER_AREA)
    (found,) = Detector(MOUNT, lens, VisionSettings()).observe(0, image).detections
    assert math.dist(found.pose.point, (0.6, 0.1)) < 0.003


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (np.zeros((0, 0, 3), np.uint8), "is empty"),
        (np.zeros((480, 640), np.uint8), "is grey"),
        (np.zeros((480, 640, 3), np.uint16), "3 channels of 8 bits"),
        (np.zeros((240, 320, 3), np.uint8), "320 x 240, but camera_info says 640 x 480"),
    ],
)
def test_an_unusable_image_is_refused_with_the_cause(image, cause):
    with pytest.raises(InputError, match=cause):
        Detector(MOUNT, INTRINSICS, VisionSettings()).observe(0, image)


@pytest.mark.parametrize("grain", [1, 4, 10])
def test_coloured_noise_holds_no_confident_brick(grain):
    noise = np.random.default_rng(grain).integers(0, 256, (480 // grain, 640 // grain, 3), np.uint8)
    image = cv2.resize(noise, (640, 480), interpolation=cv2.INTER_NEAREST)
    found = Detector(MOUNT, INTRINSICS, VisionSettings()).observe(0, image).detections
    assert [seen for seen in found if seen.confidence > 0.6] == []


def test_line_points_lie_on_the_grid_lines():
    start = Pose(4.4, 4.3, 0.5)
    points = np.array([start.apply(point) for point in look(start=start).line_points])
    off_line = abs(points - np.rint(points / CELL_SIZE) * CELL_SIZE).min(axis=1)
    assert len(points) == 60
    assert off_line.max() < 0.025


def test_a_blank_image_shows_nothing():
    seen = look(bricks=[brick_at(0.6)], settings={"sim.camera_brightness": 0.0})
    assert (seen.detections, seen.line_points) == ((), ())


@pytest.mark.parametrize("floor", ["wood", "green", "blue"])
@pytest.mark.parametrize(("lamplight", "auto_white"), [(0.0, 0.0), (0.8, 0.0), (0.0, 1.0)])
def test_bricks_and_grid_lines_are_found_on_any_floor_in_any_light(floor, lamplight, auto_white):
    stage = StillScene(
        venue=WorldSettings(floor=floor, lamplight=lamplight, camera_auto_white=auto_white)
    )
    places = [(REACH, 0, 0.1), (0.6, 0.4, 1.0), (0.85, 0.15, -0.6), (0.8, -0.2, 0.4)]
    for place, colour in zip(places, Colour, strict=True):
        stage.add_brick(Pose(*place), colour)
    picture = photograph(stage)
    assert_finds_exactly(stage, picture)
    points = np.array([stage.robot.apply(point) for point in detect(picture).line_points])
    assert len(points) > 20
    assert abs(points - np.rint(points / CELL_SIZE) * CELL_SIZE).min(axis=1).max() < 0.025


def test_what_is_rejected_is_told_with_its_reason():
    stage = stage_with(((0.6, 0.2, 0.3), Colour.RED))
    picture = photograph(stage)
    detector = Detector(MOUNT, INTRINSICS, VisionSettings(min_confidence=0.99))
    assert detector.observe(0, picture.image).detections == ()
    ((box, reason),) = detector.rejections()
    assert (box, reason[:8]) == (detect(picture).detections[0].box, "poor fit")
    _, ((box, reason),) = Picture(picture.image).judge(ColourSettings(min_saturation=0.95))
    assert (box, reason) == (pytest.approx(detect(picture).detections[0].box, abs=5), "too pale")


@pytest.mark.parametrize("floor", ["green", "blue"])
def test_grid_lines_on_a_vivid_mat_are_no_castles(floor):
    for seed in range(12):
        robot = Pose(*np.random.default_rng(seed).uniform(3.0, 6.0, 3))
        stage = StillScene(robot, WorldSettings(floor=floor))
        assert detect(photograph(stage, 0.5, seed)).detections == ()
