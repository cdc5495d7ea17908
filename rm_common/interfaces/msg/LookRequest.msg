# Asks where exactly a pile of known shape stands. Without bricks, it ends the looking.
int64 number
Brick[] bricks
PlanarPose near  # in odom: where the pile's frame should be
bool count       # say which bricks stand in the cell whose middle is `near`
