# What the localiser has learned of the robot. A scale is true motion over odometry's.
CameraMount mount
float64 forward_scale 1.0
float64 sideways_scale 1.0
float64 turn_scale 1.0
