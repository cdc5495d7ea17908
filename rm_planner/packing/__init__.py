"""Stone packing, the puzzle of the 26th Kosen programming contest."""
