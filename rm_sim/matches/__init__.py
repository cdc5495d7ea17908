"""Matches in lockstep, in one process."""
