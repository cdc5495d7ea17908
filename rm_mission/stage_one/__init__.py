"""Stage one: laying the plan's bricks."""
