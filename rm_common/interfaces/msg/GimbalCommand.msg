# Steers the gimbal in the frame `aim`. It lapses after 0.25 s. An angle goes before its rate.
std_msgs/Header header  # a zero stamp means now
float64 yaw_rate        # rad/s, to the left
float64 pitch_rate      # rad/s, upward
float64[<=1] yaw        # rad
float64[<=1] pitch      # rad
bool assist             # follow the target, and hold fire until a ball will hit
bool trigger            # on a real robot, only the remote's counts
bool single             # one ball for each pull
