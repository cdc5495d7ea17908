"""One folder for each robot: its settings and its list of components."""
