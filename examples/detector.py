"""Your own detector, which the robot lines up by. With --ros, launch with detector:=false."""

import sys

import cv2
import numpy as np

from rm_api import Detection, Robot

HUES = {"blue": 110, "green": 68, "red": 0, "yellow": 28}  # OpenCV's, from 0 to 180
STEP, TOP = 0.006, 0.075  # m between the points that are tried, and a brick's height
X, Y = np.meshgrid(np.arange(0.27, 1.1, STEP), np.arange(-0.3, 0.6, STEP))


def detect(picture):
    """Look down on the height of a brick's top, which is the brightest of its faces."""
    from_above = cv2.remap(picture.image, picture.pixels(X, Y, TOP), None, cv2.INTER_LINEAR)
    hue, saturation, value = cv2.split(cv2.cvtColor(from_above, cv2.COLOR_BGR2HSV))
    for colour, wanted in HUES.items():
        painted = (abs((hue - (wanted - 90.0)) % 180 - 90) < 12) & (saturation > 100)
        tops = np.uint8(painted & (value > 0.85 * value[painted].max(initial=0)))
        for outline in cv2.findContours(tops, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            (column, row), sides, angle = cv2.minAreaRect(outline)
            # A castle that the edge of the view cuts off can have a brick's size.
            whole = ((outline > 0) & (outline < np.array(X.T.shape) - 1)).all()
            if whole and np.allclose(STEP * np.sort(sides), (0.125, 0.25), atol=0.025):
                yaw = np.radians(angle + 90 * (sides[0] < sides[1]))
                yield Detection(colour, X[0, 0] + STEP * column, Y[0, 0] + STEP * row, yaw)


connect = Robot.ros if "--ros" in sys.argv else Robot.simulated
with connect(detector=detect) as robot:
    robot.pick("blue")
    print("Aboard:", robot.load)
