# Where the barrel points, against the chassis.
std_msgs/Header header
float64 yaw  # rad
