"""Stage two in the simulator: studs, laser scanners, drivers and the referee."""
