# A pose on the floor.
float64 x    # m
float64 y    # m
float64 yaw  # rad, counter-clockwise from the x axis
