"""Robots that fight by themselves: the sentry, and the simulator's opponents."""
