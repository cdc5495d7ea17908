# Where further bricks may go in a cell: beside its first, out into the lanes that are named.
int32 cell
bool left   # for a robot that faces the supply of the cell's colour
bool right
