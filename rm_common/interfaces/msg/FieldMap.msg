# The localiser's map. As in sensor_msgs/JointState, each list has one entry for each piece.
string EXPECTED="expected"  # by the rules, the plan or an old sighting
string SEEN="seen"
string GONE="gone"          # the camera has found its place empty
int32 NO_HOME=-1

std_msgs/Header header
string[] kind      # see Detection
string[] colour    # see Colour
string[] presence
float64[] x        # m
float64[] y        # m
float64[] yaw      # rad
float64[] sigma    # m
int32[] home       # a castle's cell, or a supply brick's number
