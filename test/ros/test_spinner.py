import threading
import time

import rclpy.executors
from rclpy.node import Node
from ros_graph import PATIENCE

from rm_common.ros.spinner import Spinner


def test_a_spin_ends_even_while_its_executor_is_preparing_to_wait(graph, monkeypatch):
    """On a slow computer, a Ctrl-C soon after the start or after a service call lands there."""
    preparing, count = threading.Event(), rclpy.executors.NumberOfEntities

    def count_slowly(*sizes):
        if threading.current_thread().name == "services":
            preparing.set()
            time.sleep(0.5)
        return count(*sizes)

    monkeypatch.setattr(rclpy.executors, "NumberOfEntities", count_slowly)
    node = Node("spinning", namespace=graph.namespace)
    node.create_timer(0.01, lambda: None)
    spin = Spinner(node).spin
    thread = threading.Thread(target=spin, args=[lambda: not preparing.is_set()], daemon=True)
    thread.start()
    thread.join(PATIENCE)
    assert not thread.is_alive()
    node.destroy_node()
