# The values of every `driver` field, in the order of their right to drive. Empty means nobody.
string REMOTE="remote"
string PHONE="phone"
string ALIGNMENT="alignment"
string MISSION="mission"
string CMD_VEL="cmd_vel"
