"""Scoring from the simulator's truth, which no controller sees."""
