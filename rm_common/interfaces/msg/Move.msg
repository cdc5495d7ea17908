# One move of stage two.
string NONE="none"
string BUILD="build"
string TAKE="take"
string UNLOAD="unload"
string WAIT="wait"

string action
int32[<=1] cell       # to build on or take from
string strip          # the colour of the strip to unload on
string[] bricks       # colours, in the order of handling
int32[<=1] layers     # of the castle that a build leaves, or 0 for a road
float64 seconds_left  # s, when it begins
float64 seconds       # s that it takes
