"""One module for each command of `rmbot`, with an `add_parser` and a `run`."""
