"""Finds armour plates by their two light bars."""
