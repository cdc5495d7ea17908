# The colcon build: the interfaces, and the same Python packages that setup.py gives to pip.
cmake_minimum_required(VERSION 3.16)
project(rm_robot)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

# They lie in a Python package, so that the bag tools find them without ROS.
set(folder "${PROJECT_SOURCE_DIR}/rm_common/interfaces")
file(GLOB interfaces RELATIVE "${folder}" CONFIGURE_DEPENDS
  "${folder}/msg/*.msg" "${folder}/srv/*.srv" "${folder}/action/*.action")
list(TRANSFORM interfaces PREPEND "${folder}:")
rosidl_generate_interfaces(rm_robot ${interfaces} DEPENDENCIES geometry_msgs sensor_msgs std_msgs)

file(GLOB packages RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS rm_*/__init__.py)
list(TRANSFORM packages REPLACE "/__init__.py" "")
install(DIRECTORY ${packages} DESTINATION "${PYTHON_INSTALL_DIR}" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY nodes/ DESTINATION lib/rm_robot USE_SOURCE_PERMISSIONS)
install(PROGRAMS scripts/rmbot DESTINATION lib/rm_robot)
install(DIRECTORY config examples launch DESTINATION share/rm_robot PATTERN __pycache__ EXCLUDE)

if(BUILD_TESTING)  # those that need no ROS, as in `make test`
  add_test(NAME pytest WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND python3 -m pytest --ignore test/ros --ignore test/matches)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
