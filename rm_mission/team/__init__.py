"""Sharing the work and the floor with a second robot."""
