# The jaws have taken a brick off the field, or have let one go.
int64 number     # its own, so that a reader counts it only once
bool laid        # or else taken
string colour    # see Colour
PlanarPose pose  # on the map
bool sure        # the robot knew its place, and the brick did not fall
