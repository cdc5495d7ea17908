"""Your own strategy: lay the shortest roads first, since each joined pair of castles scores.

Give the number of roads to lay. With --ros, it drives a launched robot.
"""

import sys

from rm_api import Robot, RobotError

MOST_ABOARD = 5  # four on the shelves, and one in the gripper
count = next((int(word) for word in sys.argv[1:] if word.isdecimal()), 2)

with Robot.ros() if "--ros" in sys.argv else Robot.simulated(board=2, out="out") as robot:
    roads = sorted((road for road in robot.roads if len(road) > 2), key=len)
    for road in roads[:count]:
        colour, cells = robot.castles[road[0]], road[1:-1]
        for done, cell in enumerate(cells):
            if not robot.load:
                for _ in range(min(len(cells) - done, MOST_ABOARD)):
                    robot.pick(colour)
            try:
                robot.place(cell)
            except RobotError as error:
                sys.exit(f"Cell {cell}: {error}")
        print(f"Joined {road[0]} and {road[-1]} in {colour}: {robot.report()['score']} points")
