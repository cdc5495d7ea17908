"""Stage two: building and dismantling castles, and acting alone in a blackout."""
