"""The robot that lays bricks."""
