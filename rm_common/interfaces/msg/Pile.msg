int32 cell
string[] bricks  # colours, from the floor up
