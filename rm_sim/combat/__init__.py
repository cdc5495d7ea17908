"""What every fighting robot meets in the simulator: balls, plates, the referee and the dark."""
