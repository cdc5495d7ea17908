# Where a sentry may go, in `odom`. An end is missing until it has been touched.
std_msgs/Header header
float64[<=1] rear   # m
float64[<=1] front  # m
