"""One module for each benchmark of `rmbot bench`, with an `add_options` and a `run`.

The first line of a module's docstring says what it measures. Those that use the tests' rigs are not
installed: they live in a checkout's `benchmarks` folder, which joins this package if it is there.
"""

from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
if (CHECKOUT / "setup.py").exists():
    __path__.append(str(CHECKOUT / "benchmarks"))
