# The values of the `mode` field of a node that drives motors.
string OFF="off"            # not enabled: zero current
string RUNNING="running"
string HOLDING="holding"    # stopped or at fault: the motors brake and keep their load
string COASTING="coasting"  # at fault: zero current
