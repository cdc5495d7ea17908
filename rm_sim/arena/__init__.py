"""Where fighting robots meet: the arena, the range, and the duel."""
