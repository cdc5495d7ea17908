"""The simulated infantry."""
