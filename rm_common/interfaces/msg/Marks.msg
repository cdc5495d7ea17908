# The field as the operators know it.
int64 number  # comes back in PlannerState
Cell[] castles
Cell[] laid
