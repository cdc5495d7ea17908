# A move of stage two, for the robot to carry out. `copilot/state` tells how it goes.
string BUILD="build"
string TAKE="take"
string UNLOAD="unload"

int64 number
string action
string[] bricks  # colours, in the order of handling
int32 cell       # to build on or take from
string strip     # the colour of the strip to unload on
int32 layers     # of the castle that a build leaves, or 0 for a road
