float64 buffer     # J left in the referee system's buffer
float64 capacitor  # J left in the supercapacitor
