"""Drawing what a camera sees."""
