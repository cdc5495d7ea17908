string DEFENDERS="defenders"
string ATTACKERS="attackers"

string side
Move move
Move feared        # the opponent's best reply
int32[] order      # the cells that the side expects to work on
float64 defenders  # points expected at the end
float64 attackers
int32 depth        # moves that were searched
bool exact         # neither side can do better
