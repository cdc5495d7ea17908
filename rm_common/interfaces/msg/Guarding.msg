# How a driver wants to be guarded. Repeat it at 10 Hz.
std_msgs/Header header
string driver  # see Driver
bool on true
# Each of these three, if given, takes the place of the guard's own setting.
float64[<=1] clearance  # m
float64[<=1] braking    # m/s^2
float64[<=1] delay      # s
int32[] castles  # cells to keep clear of, besides those on the map
