"""The robots with a gimbal, by the name that `robot:=` and `--robot` take."""

from rm_robots.fighters.drone import DRONE
from rm_robots.fighters.infantry import INFANTRY
from rm_robots.fighters.sentry import SENTRY

BRICKLAYER = "bricklayer"
FIGHTERS = {fighter.name: fighter for fighter in (INFANTRY, SENTRY, DRONE)}
ROBOTS = (BRICKLAYER, *FIGHTERS)
