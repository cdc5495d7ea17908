# A cell of the field, and the colour of what stands in it.
int32 cell     # 8 * row + column, with row 0 beside red and column 0 beside yellow
string colour  # see Colour
