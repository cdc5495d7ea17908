"""The simulated bricklayer: its arm, and the devices that it carries."""
