# x, y and z in `odom`, whose origin is the landed drone.
std_msgs/Header header
float64[] place     # m
float64[] velocity  # m/s
float64[] goal      # m
float64 sensed      # s, the stamp of the IMU's latest reading
