"""Copy a bag of release 0.1.0, with today's message types. It needs no ROS."""

import argparse
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from rm_common import topics
from rm_common.errors import InputError
from rm_common.ros.bags import decode, new_bag, open_bag
from rm_common.ros.old_messages import old_name
from rm_common.ros.typestore import serialise
from rm_planner.adviser.ros import ADVICE
from rm_planner.packing.ros.topics import BEST, OFFERS

_TOPICS: dict[str | None, topics.Topic[Any]] = {
    topic.name: topic
    for topic in (*vars(topics).values(), ADVICE, BEST, OFFERS)
    if isinstance(topic, topics.Topic)
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=Path, metavar="BAG", help="a bag's folder, .mcap or .db3 file")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the new bag")


def run(options: argparse.Namespace) -> int:
    counts, faults = Counter[str](), dict[str, str]()
    with open_bag(options.bag) as old, ExitStack() as stack:
        if old.is_ros1:
            raise InputError(f"{options.bag} is of ROS 1; convert it with `rosbags-convert`")
        new = stack.enter_context(new_bag(options.out))
        ours = {name: _TOPICS.get(old_name(name, kind)) for name, kind in old.types.items()}
        for link, nanosecond, raw in old.raw_messages(old.types):
            if (topic := ours[link.topic]) is not None:
                try:
                    message = serialise(topic, decode(link, raw, topic))
                    new.copy(link, nanosecond, message, topic.type)
                    counts["converted"] += 1
                    continue
                except (InputError, OverflowError) as error:
                    # It keeps its bytes and its type, and so needs a name of its own.
                    faults[link.topic] = str(error)
                    link = link._replace(topic=f"{link.topic}/unconverted")
            new.copy(link, nanosecond, raw, link.msgtype)
            counts["copied"] += 1
    for name, fault in faults.items():
        print(f"{options.bag}: {fault}; see {name}/unconverted", file=sys.stderr)
    if old.damage:
        print(f"{options.bag}: read only in part: {old.damage}", file=sys.stderr)
    print(
        f"Wrote {options.out}: {counts['converted']} messages converted, {counts['copied']} copied."
    )
    return 0
