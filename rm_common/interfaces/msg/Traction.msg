# What the floor has shown of its grip, as the acceleration of a wheel's rim.
float64 held   # m/s^2, the most that it has borne
float64 limit  # m/s^2 at which the wheels slip; infinite until they have
bool pushing   # the wheels turn, and something holds the robot back
