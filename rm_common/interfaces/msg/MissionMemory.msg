# What a restarted mission needs in order to go on.
std_msgs/Header header
int64 field            # a new number each time that the field is set out afresh
Cell[] castles
bool playing
float64[<=1] kick_off  # s, when play began
Cell[] laid
Cell[] placed          # perhaps laid
int32[] taken          # the supply slots that this robot has emptied
int32[] empty          # and the teammate's too
Brick[] further        # bricks beside the first of a cell, on the map
