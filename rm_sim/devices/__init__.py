"""Simulated motors and sensors, which any robot may carry."""
