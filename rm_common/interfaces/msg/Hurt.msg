string SHOT="shot"
string OFFLINE="offline"
string SPEED="speed"
string HEAT="heat"
string POWER="power"
string COLLISION="collision"

std_msgs/Header header
string cause
int32 plate  # for a shot or a collision
