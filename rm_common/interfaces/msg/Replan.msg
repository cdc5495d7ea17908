# Asks for roads that keep the laid bricks, and go round cells that cannot be reached.
Cell[] castles
Cell[] laid
int32[] blocked
