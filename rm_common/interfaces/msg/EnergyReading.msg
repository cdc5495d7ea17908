float64 buffer     # J left in the referee system's buffer
float64 capacitor  # J left in the supercapacitor, or NaN if that is not measured
float64 limit      # W that the referee allows, or 0 to go by the setting
