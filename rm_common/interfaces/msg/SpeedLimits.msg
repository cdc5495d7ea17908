bool field_clear      # nobody is on the field
float64 speed         # m/s, of any wheel's rim
float64 acceleration  # m/s^2, of any wheel's rim
