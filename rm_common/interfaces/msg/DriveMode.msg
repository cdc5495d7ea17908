# How the chassis reads a person's sticks.
bool field_centric  # forward stays where the robot faced when this was switched on
bool spin           # turn all the time, while travelling as in field-centric mode
bool boost          # spend the supercapacitor
bool unguarded      # override the collision monitor
bool by_gimbal      # forward is where the barrel points, for every driver
bool follow         # and the chassis turns to face that way
