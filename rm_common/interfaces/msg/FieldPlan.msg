Cell[] castles
Cell[] bricks  # the colour to lay in each cell
Road[] roads
int32[] laid   # cells whose brick is already there
bool first     # of a planner that has just started, and so knows nothing of the match
Row[] rows     # without any, play ends with the tiling
