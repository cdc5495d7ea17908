"""Where the robot is, how it is really built, and what stands round it."""
