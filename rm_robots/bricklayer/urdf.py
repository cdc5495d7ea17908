"""The bricklayer's URDF, made from its settings."""

from xml.etree.ElementTree import Element, SubElement

from rm_common.dimensions import SHELVES, Dimensions
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH
from rm_robots.urdf import (
    BAR,
    ORIGIN,
    add_box,
    add_camera,
    add_chassis,
    add_link,
    add_visual,
    as_text,
    new_robot,
    numbers,
)

_WRIST_HEIGHT = 0.05  # above a held brick's centre


def urdf(robot: Dimensions) -> str:
    (root, link), camera = new_robot(), robot.camera
    add_chassis(root, link, robot.base)
    if robot.has_arm:
        store_frame = robot.shelf_x - BRICK_LENGTH / 2 - 0.035, 0, 0.54
        add_box(link, "metal", store_frame, (0.02, BRICK_WIDTH, 0.8))
        _add_arm(root, robot)
        _add_store(root, robot)
    mast = camera.z - robot.base.height
    add_box(link, "metal", (camera.x - 0.03, camera.y, camera.z - mast / 2), (0.02, 0.02, mast))
    add_camera(root, "base_link", camera)
    return as_text(root)


def _add_arm(root: Element, robot: Dimensions) -> None:
    lift, gripper = robot.lift, robot.gripper
    pivot = (lift.pivot_x, 0, BRICK_HEIGHT / 2 + _WRIST_HEIGHT + lift.underside(0.0))
    swing = (lift.lower_stop, lift.shelf_angle)
    links = add_link(root, "lift", "base_link", "revolute", pivot, (0, -1, 0), swing)
    half_span = gripper.open_stop / 2 + 2 * BAR
    for side in (-1, 1):
        for (x, z), length, slope in lift.bars:
            bar = add_visual(links, "orange", (x, side * half_span, z), (0, 0 - slope, 0))
            SubElement(bar, "box", size=numbers((length, BAR, 2 * BAR)))
    level = (-swing[1], -swing[0])
    wrist = add_link(root, "wrist", "lift_link", "revolute", (lift.length, 0, 0), (0, -1, 0), level)
    add_box(wrist, "metal", ORIGIN, (0.04, 2 * half_span, BAR))
    travel = (gripper.closed_stop / 2, gripper.open_stop / 2)
    for name, side in (("left_jaw", 1), ("right_jaw", -1)):
        jaw = add_link(root, name, "wrist_link", "prismatic", ORIGIN, (0, side, 0), travel)
        add_box(jaw, "dark", (0, side * BAR / 2, -0.035), (gripper.jaw_length, BAR, 0.07))


def _add_store(root: Element, robot: Dimensions) -> None:
    store = robot.store
    origin, travel = (robot.shelf_x, 0, robot.shelf_height), (0.0, store.upper_stop)
    rack = add_link(root, "chain", "base_link", "prismatic", origin, (0, 0, 1), travel)
    size = (BRICK_LENGTH + store.shelf_slack, BRICK_WIDTH + 2 * BAR, 0.004)
    for shelf in range(SHELVES):
        add_box(rack, "orange", (0, 0, -shelf * store.pitch), size)
        if store.crosswise:
            add_box(rack, "orange", (0, 0, -shelf * store.pitch), (size[1], size[0], size[2]))
