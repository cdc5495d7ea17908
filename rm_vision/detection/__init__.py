"""From an image to the bricks, castles and grid lines in it."""
