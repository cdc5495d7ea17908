"""The `vision` node, which can also send the offset to a brick over a serial link."""

import math
import time
from typing import Any

import cv2

from rm_common.messages import Offset
from rm_common.ros.host import ComponentNode
from rm_common.runtime.component import Listener, Spec, Value
from rm_common.topics import GIVEN_DETECTIONS, Topic
from rm_drivers.serial_link import SerialLink, Status
from rm_vision.detection.detector import warm_up

_LINK_HEARTBEAT = 0.1  # s between frames while there are no images


class VisionNode(ComponentNode):
    def __init__(self, spec: Spec) -> None:
        cv2.setNumThreads(1)  # on images this small, threads cost more than they save
        warm_up()  # before the others hear of us, and begin to wait for detections
        super().__init__(spec)
        link, self._last_image = self.settings.link, -math.inf
        self._link = SerialLink(link.port, link.baud_rate) if link.port else None
        if self._link:
            self.every(_LINK_HEARTBEAT, self._check_images)

    def listen(
        self, topic: Topic[Value], callback: Listener[Value], depth: int = 20, lossy: bool = True
    ) -> None:
        def see(value: Value) -> None:
            callback(value)
            vision: Any = self.runner.component
            self._last_image = time.monotonic()
            self._send(vision.offset or Status.NO_BRICK)

        source = self.settings.images if self.settings.detector else GIVEN_DETECTIONS
        super().listen(topic, see if topic is source else callback, depth, lossy)

    def destroy_node(self) -> None:
        if self._link:
            self._link.close()
        super().destroy_node()

    def _check_images(self) -> None:
        if time.monotonic() - self._last_image > self.settings.align.image_timeout:
            self._send(Status.NO_IMAGES)

    def _send(self, sight: Offset | Status) -> None:
        if self._link and (fault := self._link.send(self.now(), sight)):
            self.complain("serial link", fault)
