# Speeds lapse after 0.25 s, and the drone then hovers. A place is kept.
std_msgs/Header header  # a zero stamp means now
float64 forward         # m/s
float64 left            # m/s
float64 up              # m/s
float64 yaw_rate        # rad/s
float64[] place         # x, y and z in `odom`, or nothing
