Marks marks    # what it has planned for; a layout of its own has number 0
Road[] roads
int64 count    # of the board's full tilings
string reason  # why the plan is none of them
