"""What the robot can be asked to do: go to, pick, place and stack."""
