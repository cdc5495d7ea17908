# Every brick on the field, the supplies included. Each list has one entry for each brick.
string[] colours  # see Colour
int32[] layers    # 0 lies on the floor
float64[] x       # m, on the map
float64[] y       # m
float64[] yaw     # rad
bool rough        # it has only the cells' bricks, and does not know which way they lie
