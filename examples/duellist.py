"""Plays an infantry: rmbot duel --program red.infantry=examples/duellist.py

By itself, it practises on the range for ten seconds.
"""

import math

from rm_api import Infantry


def play(robot: Infantry, seconds: float = math.inf) -> None:
    robot.arm()
    robot.assist()
    robot.trigger()  # the assist holds fire until a ball will hit
    start = robot.time
    while (age := robot.time - start) < seconds and robot.referee.health > 0:
        if robot.target is None:
            robot.chassis_mode("follow")
            robot.turn(0.8 * math.cos(age))  # look from side to side
            robot.sleep(0.1)
        else:
            robot.chassis_mode("spin")  # a spinning robot is harder to hit
            robot.drive(vy=0.6 * math.cos(2.5 * age), seconds=0.1)


if __name__ == "__main__":
    with Infantry.simulated("strafe", distance=4.0) as infantry:
        play(infantry, seconds=10.0)
        print("{hits} of {shots} shots hit".format(**infantry.report()))
