"""One module for each benchmark of `rmbot bench`, with an `add_options` and a `run`.

The first line of a module's docstring says what it measures. Those that use the tests' rigs need
a checkout.
"""

from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
