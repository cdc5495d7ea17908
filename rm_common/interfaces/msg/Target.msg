# The vehicle that is tracked, in the frame `aim`. Plates 0 and 2 have the first radius and height.
std_msgs/Header header
bool confirmed
float64 x          # m
float64 y          # m
float64 vx         # m/s
float64 vy         # m/s
float64 yaw        # rad, of plate 0's normal
float64 spin       # rad/s
float64[] radii    # m; none without a target
float64[] heights  # m
bool large
int32 plates       # a sentry has only 0 and 2
