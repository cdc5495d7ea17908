# The settings that a team most often changes, at their defaults.
# `rmbot settings --robot infantry` lists them all.

/**:
  ros__parameters:
    robot:
      gimbal:
        yaw_zero: 0.0  # `rmbot doctor --robot infantry` prints these two
        pitch_zero: 0.0
      camera:
        x: 0.1
        z: 0.05
        tilt: 0.0
        yaw: 0.0

/**/gimbal:
  ros__parameters:
    imu_axes: x y z
    pitch:
      gravity_current: 0.32

/**/gunner:
  ros__parameters:
    # port: /dev/ttyUSB0

/**/referee:
  ros__parameters:
    # port: /dev/ttyUSB1

/**/aim:
  ros__parameters:
    # Without a referee system, name the enemy:
    # enemy: red
