"""The gimbal and its launcher, and the aim assist that steers them."""
