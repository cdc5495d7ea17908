std_msgs/Header header
PlanarPose odom_in_map
float64 position_sigma  # m
float64 yaw_sigma       # rad
float64 blind_distance  # m driven since the camera saw a landmark; infinite before the first
string lost             # why the pose is only a guess; empty if it is trusted
bool on_grid true       # a guess is right but for whole cells and quarter turns
