string colour  # see Colour
int32[] cells  # in order, with a castle at each end
