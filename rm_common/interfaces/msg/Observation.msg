# What one image shows.
std_msgs/Header header
Detection[] detections
CameraMount[<=1] mount  # that the detector assumed, if not the settings' robot.camera
# True only if the detector misses nothing in plain view, castles and half-hidden bricks included.
# The robot then drives through places where it expected a brick and is told of none.
bool complete
# Points on the floor's grid lines, in base_link.
float64[] line_x  # m
float64[] line_y  # m
