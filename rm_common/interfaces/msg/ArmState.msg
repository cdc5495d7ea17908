std_msgs/Header header
string mode           # see Mode
string problem
bool homed
string phase          # what the arm is doing
Progress progress     # of the latest request
bool raised           # the gripper passes over castles, so the chassis may drive
bool holding          # a brick is in the gripper
string[] bricks       # the colour of each brick aboard; the last one comes out first
float64 lift_angle    # rad
float64 jaw_gap       # m
float64 chain_travel  # m
