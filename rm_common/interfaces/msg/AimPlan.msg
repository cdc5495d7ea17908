# The barrel's path from the stamp on, in the frame `aim`. Without samples, there is no target.
std_msgs/Header header
float64 step     # s between samples
float64[] yaw    # rad
float64[] pitch  # rad
bool[] clear     # a ball that leaves then will hit a confirmed enemy plate
