std_msgs/Header header  # stamped as the image
int64 request           # the number of the LookRequest
PlanarPose pose         # of the pile's frame, in odom
