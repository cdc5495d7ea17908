# One brick of a pile.
string colour    # see Colour
int32 layer      # 0 lies on the floor
PlanarPose pose  # in the pile's frame, x along the brick
