# Every name that the docs of this release show.
commands:
  advise: --attacker --board --defender --json --left --load --most-layers --nodes --seconds --side
  bench: --list
  calibrate colours: --config --out --set
  calibrate mount: --brick-at --camera-info --config --heading --out --set
  console: --board --castles --config --host --map --port --random --seed --set --sim
  cube: --json --nets --seconds
  detect: --camera --camera-info --config --every --json --limit --out --set --topic
  doctor: --camera --config --move --set
  links: --count --json --megabytes --seconds
  pack: --check --json --png --seconds --seed --strategy --threads
  plan: --board --castles --json --png --random
  replay: --config --out --remap --set
  score: --board --json
  settings: --config --set
  sim: --bag --board --castles --config --corner --gif --kill --out --random --robots --seed --set
    --stage --time-limit --video --view
  tune: --config --out --real --set --step
  bench adviser: --nodes --opponent
  bench castles: --picture --seeds
  bench console-guard: --runs --unguarded
  bench console-latency: ''
  bench console-pictures: ''
  bench cube: --turns
  bench links: ''
  bench matches: ''
  bench mechanisms: ''
  bench motor-loop: ''
  bench packing: --seeds --sets --strategies
  bench planner: --climb
  bench raids: ''
  bench recordings: ''
  bench trips: ''
  bench vision-alignment: ''
  bench vision-calibration: ''
  bench vision-renders: ''
  bench vision-stages: ''
settings: robot.base.length robot.base.width robot.base.height robot.base.mass robot.base.wheel_radius
  robot.base.wheelbase robot.base.track robot.lift.pivot_x robot.lift.length robot.lift.reduction
  robot.lift.lower_stop robot.lift.floor_angle robot.lift.shelf_angle robot.lift.link_mass robot.lift.balance
  robot.lift.crank robot.lift.most_layers robot.gripper.open_stop robot.gripper.closed_stop robot.gripper.jaw_length
  robot.gripper.pinion_radius robot.gripper.mass robot.store.pitch robot.store.overtravel robot.store.sprocket_radius
  robot.store.shelf_slack robot.store.lip_height robot.store.shelves_mass robot.store.frame_mass robot.store.crosswise
  robot.camera.x robot.camera.y robot.camera.z robot.camera.tilt chassis.enable_at_start chassis.max_temperature
  chassis.can.interface chassis.can.channel chassis.can.feedback_rate chassis.can.ids chassis.can.reversed
  chassis.stamped chassis.publish_tf chassis.max_rim_speed chassis.max_rim_acceleration chassis.smoothing
  chassis.command_timeout chassis.kp chassis.ki chassis.feedforward chassis.current_limit chassis.heading_gain
  chassis.spin_rate chassis.max_tilt chassis.power.limit chassis.power.buffer chassis.power.capacitor
  chassis.power.boost arm.enable_at_start arm.max_temperature arm.can.interface arm.can.channel arm.can.feedback_rate
  arm.can.ids arm.can.reversed arm.beam.source arm.beam.chip arm.beam.line arm.beam.active_low arm.lift.speed
  arm.lift.acceleration arm.lift.kp arm.lift.ki arm.lift.kd arm.lift.feedforward arm.lift.friction_current
  arm.lift.current_limit arm.lift.tolerance arm.lift.homing_speed arm.lift.homing_current arm.grip.strategy
  arm.grip.current arm.grip.overshoot arm.grip.squeeze_kp arm.grip.squeeze_ki arm.grip.leak_time arm.grip.closing_speed
  arm.grip.touch_speed arm.grip.width_tolerance arm.grip.speed arm.grip.acceleration arm.grip.kp arm.grip.ki
  arm.grip.kd arm.grip.feedforward arm.grip.friction_current arm.grip.current_limit arm.grip.tolerance
  arm.grip.homing_speed arm.grip.homing_current arm.store.speed arm.store.acceleration arm.store.kp
  arm.store.ki arm.store.kd arm.store.feedforward arm.store.friction_current arm.store.current_limit
  arm.store.tolerance arm.store.homing_speed arm.store.homing_current arm.timeout arm.homing_timeout
  vision.image_transport vision.reliable_images vision.colours.blue_hue vision.colours.green_hue vision.colours.red_hue
  vision.colours.yellow_hue vision.colours.hue_tolerance vision.colours.min_saturation vision.colours.warm_saturation
  vision.colours.min_chroma vision.align.colour vision.align.gain vision.align.speed vision.align.braking
  vision.align.yaw_rate vision.align.tolerance vision.align.yaw_tolerance vision.align.search_radius
  vision.align.lost_timeout vision.align.image_timeout vision.align.timeout vision.link.port vision.link.baud_rate
  vision.min_confidence vision.max_range vision.line_darkness localiser.start_corner localiser.start_pose
  localiser.publish_tf localiser.start_sigma localiser.start_yaw_sigma localiser.drift localiser.yaw_drift
  localiser.line_sigma localiser.castle_sigma localiser.supply_sigma mission.start_when_ready mission.time_limit
  mission.number mission.ally_timeout mission.speed mission.acceleration mission.yaw_rate mission.gain
  mission.clearance mission.corner_cut mission.max_path_error mission.max_blind_distance mission.pick_attempts
  mission.max_failed_picks sim.wheel_friction sim.jaw_friction sim.brick_friction sim.chain_friction
  sim.wheel_radius_error sim.gyro_bias sim.gyro_noise sim.position_error sim.heading_error sim.camera_rate
  sim.camera_delay sim.camera_noise sim.camera_brightness sim.pick_failures sim.radio_delay sim.slope
  sim.camera_variety sim.camera_renderer sim.supply_floor sim.map sim.start_corner sim.start_pose
  sim.board sim.castles_file sim.castles sim.seed sim.robots sim.speed sim.time_limit sim.out sim.exit_when_over
  planner.start_corner planner.start_pose planner.board planner.castles_file planner.castles planner.robots
  planner.time_limit copilot.side remote.port remote.speed remote.yaw_rate remote.slow remote.lift_rate
  remote.dead_band remote.full_mouse remote.forward_axis remote.left_axis remote.turn_axis console.host
  console.port console.folder console.resume console.map console.speed console.fast_speed console.link_timeout
  console.tilt.rest_angle console.tilt.dead_zone console.tilt.full_lean console.tilt.freeze_time console.tilt.imu
  console.tilt.imu_rest_angle console.guard.clearance console.guard.braking console.guard.delay
topics:
  cmd_vel: geometry_msgs/Twist
  remote/cmd_vel: geometry_msgs/TwistStamped
  phone/cmd_vel: geometry_msgs/TwistStamped
  align/cmd_vel: geometry_msgs/TwistStamped
  mission/cmd_vel: geometry_msgs/TwistStamped
  estop: std_msgs/Bool
  estop/reset: std_msgs/Empty
  odom: nav_msgs/Odometry
  /tf: tf2_msgs/TFMessage
  joint_states: sensor_msgs/JointState
  imu/data: sensor_msgs/Imu
  chassis/mode: diagnostic_msgs/DiagnosticArray
  chassis/energy: diagnostic_msgs/DiagnosticArray
  chassis/state: diagnostic_msgs/DiagnosticArray
  chassis/can: std_msgs/UInt8MultiArray
  arm/can: std_msgs/UInt8MultiArray
  arm/request: diagnostic_msgs/DiagnosticArray
  arm/state: diagnostic_msgs/DiagnosticArray
  arm/jog: sensor_msgs/JointState
  arm/beam: std_msgs/Bool
  camera/image_raw: sensor_msgs/Image
  camera/image_raw/compressed: sensor_msgs/CompressedImage
  camera/camera_info: sensor_msgs/CameraInfo
  detections: sensor_msgs/PointCloud2
  vision/debug_image: sensor_msgs/Image
  align/request: diagnostic_msgs/DiagnosticArray
  align/state: diagnostic_msgs/DiagnosticArray
  layout: std_msgs/Int32MultiArray
  plan: sensor_msgs/PointCloud2
  console/plan: sensor_msgs/PointCloud2
  advice: diagnostic_msgs/DiagnosticArray
  plan/markers: visualization_msgs/MarkerArray
  initialpose: geometry_msgs/PoseWithCovarianceStamped
  pose: geometry_msgs/PoseWithCovarianceStamped
  localiser/state: diagnostic_msgs/DiagnosticArray
  mission/state: diagnostic_msgs/DiagnosticArray
  mission/path: nav_msgs/Path
  mission/markers: visualization_msgs/MarkerArray
  alliance: diagnostic_msgs/DiagnosticArray
  joy: sensor_msgs/Joy
  handheld/imu: sensor_msgs/Imu
  sim/score: std_msgs/Int32
  /clock: rosgraph_msgs/Clock
services:
  chassis/enable: std_srvs/SetBool
  arm/enable: std_srvs/SetBool
  estop: std_srvs/Trigger
  estop/reset: std_srvs/Trigger
  arm/home: std_srvs/Trigger
  arm/pick: std_srvs/Trigger
  arm/stow: std_srvs/Trigger
  arm/fetch: std_srvs/Trigger
  arm/place: std_srvs/Trigger
  arm/park: std_srvs/Trigger
  arm/squeeze: std_srvs/Trigger
  arm/cancel: std_srvs/Trigger
  align/start: std_srvs/Trigger
  align/cancel: std_srvs/Trigger
  planner/plan: std_srvs/Trigger
  planner/advise: rcl_interfaces/SetParametersAtomically
  mission/start: std_srvs/Trigger
  mission/pause: std_srvs/Trigger
  mission/abort: std_srvs/Trigger
routes:
- POST /api/plan
- GET /api/state
- POST /api/layout
- POST /api/castle
- POST /api/mark
- POST /api/remove
- POST /api/rematch
- POST /api/clear
- POST /api/undo
- POST /api/clock
- POST /api/score
- POST /api/advise
- POST /api/stop
- POST /api/reset
- POST /api/corner
- POST /api/play
- POST /api/pause
- POST /api/align
- POST /api/arm
- POST /api/guard
- GET /api/camera.jpg
- GET /api/invitation.svg
nodes: arm chassis console copilot localiser mission packing_coordinator packing_worker planner remote
  sim vision
launch:
  robot: rviz config namespace frame_prefix board castles corner pose console map record bag compressed
    camera camera_device camera_config number side
  sim: rviz config namespace frame_prefix board castles corner pose console map record bag compressed
    robots autostart seed speed time_limit out exit_when_over
  replay: rviz config namespace frame_prefix bag remap loop paused rate wait
report: score taken cells pairs bonus full_tiling seconds outcome reason castle_contacts robot_contacts
  robots lower_bound bricks castles seed failed_picks
python:
- rm_planner.board:builtin_board
- rm_planner.cube.net:SOLVED
- rm_planner.cube.search:solve
- rm_planner.cube.stickers:turned
- rm_planner.cube.tables:build_tables
- rm_planner.cube.tables:cache_file
- rm_planner.cube.tables:load_tables
- rm_planner.links.puzzle:Puzzle
- rm_planner.links.solver:solve
- rm_planner.packing.files:format_answer
- rm_planner.packing.random_problem:random_problem
- rm_planner.packing.search:pack
- rm_planner.tiling:plan_board
- rm_planner.tiling:replan
- rm_planner.tiling:cheapest_plans
- rm_planner.tiling:warm_up
- rm_planner.tiling:random_board
- rm_planner.board:Board
- rm_planner.rules
- rm_planner.adviser.times:TimeModel
- rm_planner.packing.files:read_problem
- rm_planner.packing.files:format_problem
- rm_planner.packing.referee:score
