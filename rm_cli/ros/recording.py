"""What a launch must know of a bag before it plays it."""

import re
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from ament_index_python.packages import get_package_prefix
from rclpy.serialization import deserialize_message
from std_msgs.msg import String

from rm_cli.recorded_parameters import recorded_parameters
from rm_common.errors import InputError
from rm_common.ros.old_messages import old_name
from rm_common.settings import Declaration

_BEST_EFFORT = re.compile(r"reliability\W+(2|best_effort)")


class Recording:
    def __init__(self, path: Path) -> None:
        self.path, index = path, path / "metadata.yaml"
        try:
            information = yaml.safe_load(index.read_bytes())["rosbag2_bagfile_information"]
            topics = [each["topic_metadata"] for each in information["topics_with_message_count"]]
            self.types = {topic["name"]: topic["type"] for topic in topics}
        except (OSError, yaml.YAMLError, KeyError, TypeError):
            raise InputError(
                f"cannot read {index}. `rmbot migrate` can mend a recording that was cut short"
            ) from None
        # Whether each topic was published reliably, as it will then be played.
        self.reliability = {
            topic["name"]: not _BEST_EFFORT.search(str(topic.get("offered_qos_profiles")))
            for topic in topics
        }

    def migrated(self, copy: Path) -> "Recording":
        """Itself, unless it is of release 0.1.0. A command does the work, on the nodes' Python."""
        if not any(old_name(*entry) for entry in self.types.items()):
            return self
        print(f"{self.path} is of release 0.1.0, so a converted copy is played.", flush=True)
        rmbot = Path(get_package_prefix("rm_robot"), "lib/rm_robot/rmbot")
        if subprocess.run([rmbot, "migrate", self.path.absolute(), "--out", copy]).returncode:
            raise InputError(f"{self.path} cannot be converted; the reason is above")
        return Recording(copy)

    def parameters(self, topic: str, declared: Mapping[str, Declaration]) -> dict[str, Any]:
        texts = self._texts(topic) if self.types.get(topic) == "std_msgs/msg/String" else ()
        return recorded_parameters(texts, str(self.path), declared)

    def _texts(self, topic: str) -> Iterator[str]:
        import rosbag2_py  # comes with ros2bag, which the launch has checked for

        reader = rosbag2_py.SequentialReader()
        reader.open(rosbag2_py.StorageOptions(str(self.path)), rosbag2_py.ConverterOptions("", ""))
        reader.set_filter(rosbag2_py.StorageFilter(topics=[topic]))
        while reader.has_next():
            yield deserialize_message(reader.read_next()[1], String).data
