std_msgs/Header header
string mode         # see Mode
string problem
float64 yaw         # rad in the frame `aim`; it counts whole turns
float64 pitch       # rad, upward
float64 roll        # rad
float64 yaw_rate    # rad/s
float64 pitch_rate  # rad/s
float64 x           # m, of the pivot
float64 y           # m
float64 vx          # m/s
float64 vy          # m/s
bool assisted
float64 sensed      # s, the stamp of the IMU's latest reading
