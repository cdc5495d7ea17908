"""The `main` of every node."""

import gc
import os
import pkgutil
import signal
import sys
from pathlib import Path
from types import FrameType
from typing import NoReturn

from rm_common.errors import InputError

_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run(node_class: str, *arguments: str) -> NoReturn:
    """Spin a node until a signal ends it, and let it clean up. Names are `module:name`."""
    ending = False

    def end(_signal: int, _frame: FrameType | None) -> None:
        nonlocal ending
        ending = True

    # Before the slow imports, and instead of rclpy's handlers, so that no Ctrl-C raises anything.
    for number in _ENDINGS:
        signal.signal(number, end)
    # Our matrices are tiny, and idle BLAS threads would spin on a core that the motor loops need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import rclpy
    from rclpy.exceptions import ParameterException
    from rclpy.signals import SignalHandlerOptions

    from rm_common.ros.spinner import Spinner

    make, *given = map(pkgutil.resolve_name, (node_class, *arguments))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = make(*given)
    except (InputError, OSError, ParameterException) as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        sys.exit(2)
    gc.freeze()  # a full collection of all that was imported would hold up the motor loop
    try:
        node.start()
        Spinner(node).spin(lambda: not ending and node.running())
    finally:
        node.destroy_node()
        rclpy.shutdown()
    for number in _ENDINGS:  # Python drops our handlers as it exits, and launch may signal again
        signal.signal(number, signal.SIG_IGN)
    sys.exit(0)
