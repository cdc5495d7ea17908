# What the referee system says of this robot.
std_msgs/Header header
int32 robot_id      # red from 1, and blue from 101
int32 level
int32 health
int32 full_health
int32 heat
int32 heat_limit
int32 cooling       # a second
int32 speed_limit   # m/s
float64 power       # W
int32 power_limit   # W
int32 buffer        # J
bool running        # a match
int32 seconds_left  # s
int32[<=1] rounds
