float64 delay  # s by which the camera's driver stamps an image later than it was exposed
float64 sigma  # s
