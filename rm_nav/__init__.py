"""Where the robot is, what stands on the field, and how to get past it."""
