"""A quadrotor's flight controller. It is for the simulator only."""
