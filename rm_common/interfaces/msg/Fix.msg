# A drone's place and heading, as a positioning system measures them.
std_msgs/Header header
float64[] place  # m; x, y and z in `odom`
float64 yaw      # rad
