std_msgs/Header header
bool armed
string problem        # why it does not fire, or has disarmed itself
int32 shots
int32 jams
float64 heat
float64 heat_limit
float64 muzzle_speed  # m/s that the next ball will have
