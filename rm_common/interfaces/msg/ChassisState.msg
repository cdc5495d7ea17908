std_msgs/Header header
string mode     # see Mode
string problem  # why it holds or coasts, or what is wrong with a command
string driver   # see Driver
float64 power   # W
EnergyReading energy
Traction traction
bool has_gyro   # otherwise the heading comes from the wheels
