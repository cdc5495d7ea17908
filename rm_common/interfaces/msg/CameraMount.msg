# The lens in base_link.
float64 x     # m
float64 y     # m
float64 z     # m
float64 tilt  # rad, of the optical axis below the horizontal
float64 yaw   # rad, of that axis left of straight ahead
float64 roll  # rad about that axis, clockwise from behind
