"""The infantry: the mecanum chassis under a gimbal that fires 17 mm balls."""
