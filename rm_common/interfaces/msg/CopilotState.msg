# Stage two, as the robot plays it.
string side                # defenders or attackers
float64[<=1] seconds_left  # s, once the clock runs
bool blackout              # its driver's screen is black
bool described             # it has been told the field
Progress order             # of the latest Order
FieldChange[] changes      # the latest last
