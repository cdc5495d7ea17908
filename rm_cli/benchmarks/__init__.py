"""One module for each benchmark of `rmbot bench`, with an `add_options` and a `run`."""
