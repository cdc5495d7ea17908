"""Shortest solutions of Rubik's cube, in quarter turns."""
