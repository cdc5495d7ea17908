int32 cell
string[] colours  # of its lowest two layers, or one for both
int32 layers 2
int32 studs 16    # that its lowest layer covers
