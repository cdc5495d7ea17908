string BRICK="brick"
string CASTLE="castle"

string kind "brick"
string colour                     # see Colour
PlanarPose pose                   # on the floor in base_link, x along a brick's length
sensor_msgs/RegionOfInterest box  # in the image
float64 confidence 1.0            # 0 to 1
bool partial                      # cut by the image's edge
string base_colour                # of a castle's lower layer, where that differs
