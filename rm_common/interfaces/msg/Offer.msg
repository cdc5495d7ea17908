# An answer to the stone-packing problem.
string worker
string problem  # its digest
string answer   # the answer's lines, each ended by a comma
