# An armour plate. Corners are the ends of its bars: top left, bottom left, bottom right, top right.
string RED="red"
string BLUE="blue"

string colour
float64[] corners   # x and y of each, in pixels
bool large
string sticker      # its digit, or `emblem`, if that can be read
float64 confidence  # from 0 to 1
float64[] rays      # the corners as x/z and y/z, free of distortion
