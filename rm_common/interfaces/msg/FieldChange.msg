# What the robot has done or seen in stage two.
int64 number
string[] bricks  # the cell's whole pile from the floor up, or the brick that was unloaded
int32[<=1] cell
string strip     # the colour of the strip, for a brick that was unloaded
bool seen        # the camera has found the pile so, against what the robot believed
