std_msgs/Header header  # stamped at exposure
Plate[] plates
float64 focal           # pixels
