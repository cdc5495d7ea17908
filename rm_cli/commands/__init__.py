"""One module for each command, with an `add_options` and a `run`. Its docstring is its help."""
