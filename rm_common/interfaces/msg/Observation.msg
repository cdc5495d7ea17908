# What one image shows.
std_msgs/Header header
Detection[] detections
CameraMount[<=1] mount  # that the detector assumed, if not the settings' robot.camera
# Points on the floor's grid lines, in base_link.
float64[] line_x  # m
float64[] line_y  # m
