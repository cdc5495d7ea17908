std_msgs/Header header
float64 speed  # m/s, as the referee system has measured it
