std_msgs/Header header  # stamped as the image
int64 request           # the number of the LookRequest
PlanarPose pose         # of the pile's frame, in odom
Brick[] bricks          # if it was asked to count them
bool guessed            # no seam shows which way the bricks of a whole top layer lie
