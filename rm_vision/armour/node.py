"""The `armour` node."""

import cv2

from rm_common.ros.host import ComponentNode
from rm_common.runtime.component import Spec
from rm_vision.armour.detector import warm_up


class ArmourNode(ComponentNode):
    def __init__(self, spec: Spec) -> None:
        cv2.setNumThreads(1)  # its patches are too small for threads
        warm_up()  # before the others hear of us
        super().__init__(spec)
