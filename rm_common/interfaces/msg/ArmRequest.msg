string HOME="home"
string PICK="pick"
string STOW="stow"
string FETCH="fetch"
string PLACE="place"
string CANCEL="cancel"
string PARK="park"
string SQUEEZE="squeeze"

string SIDES="sides"  # the brick points ahead
string ENDS="ends"    # it lies across

int64 number         # comes back as `progress.request` in ArmState
string action
string colour        # of the brick to pick; see Colour
int32 layer          # of a castle, to pick, place or squeeze in; 0 lies on the floor
string grip "sides"  # the faces that the jaws close on, for a pick
bool beside          # place next to another brick: the jaws open only enough to let go
string[] aboard      # for homing: the colours of the bricks that it counts
bool follows         # a pick may follow a running stow, and a placing a fetch, without a stop
