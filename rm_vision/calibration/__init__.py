"""Measuring the camera: its colours, mount, lens and delay."""
