# How a goal stands. The results of the actions use the same outcomes.
string RUNNING="running"
string SUCCEEDED="succeeded"
string FAILED="failed"
string REFUSED="refused"  # it was never begun
string CANCELLED="cancelled"

int64 request  # the goal's number
string outcome
string reason  # why it did not succeed
