"""Labelled still pictures, for trying the detector."""
