# What one robot of an alliance tells the other.
# A box is five numbers on the map: x, y, yaw, half its length and half its width, in m and rad.
std_msgs/Header header
int32 number        # 1 or 2
bool playing
float64[] claim     # boxes that it stands on or is about to pass, in the order of passing
int32 stops_within  # of the first of those boxes, should it die now
float64[] wish      # boxes that it is waiting for
int32[] trip        # cells that it is about to lay
PlanarPose free_at  # where that trip ends
float64 free_in     # s
int32[] laid        # cells
int32[] tried       # supply slots that it has taken, failed at or is driving to
int32[] taken
float64 sent        # s, by the sender's own clock
float64 heard       # s, `sent` of the latest report that it has had from the other
bool scanners       # it sees a robot that it cannot hear
float64[] bricks    # a box for each brick that it has laid or is laying
