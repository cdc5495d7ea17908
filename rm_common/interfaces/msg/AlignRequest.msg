int64 number                   # comes back as `request` on align/state
string colour                  # see Colour; empty takes the setting align.colour
geometry_msgs/Point[<=1] near  # in odom: where the brick should be; without it, the nearest
bool cancel
float64[<=1] speed             # m/s, a lower limit than the aligner's own
float64 lead                   # s before it is lined up at which it succeeds; it steers on meanwhile
