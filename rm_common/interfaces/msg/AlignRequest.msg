int64 number                   # comes back as `request` on align/state
string colour                  # see Colour; empty takes any
geometry_msgs/Point[<=1] near  # in odom: where the brick should be; without it, the nearest
bool cancel
