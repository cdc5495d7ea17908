"""`python -m rm_cli` is `rmbot`."""

import sys

from rm_cli.main import main

sys.exit(main())
