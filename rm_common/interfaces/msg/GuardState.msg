# While there is a reason, the chassis follows `twist` in place of that driver's own command.
std_msgs/Header header
string driver  # see Driver
string reason
geometry_msgs/Twist twist
