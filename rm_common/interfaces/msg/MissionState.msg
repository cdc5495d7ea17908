string WAITING="waiting"  # a stage, and also an occupation
string PLAYING="playing"
string PAUSED="paused"
string DONE="done"
string FAILED="failed"

string DRIVING="driving"
string ALIGNING="aligning"
string PICKING="picking"
string STOWING="stowing"  # and fetching from the store
string PLACING="placing"

string stage
string activity    # what the robot is doing, or why it stopped
int32[] laid       # cells
int32 failed_picks
string occupation  # what the time is going on
