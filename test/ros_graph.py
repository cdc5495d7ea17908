"""Drives real node processes from a test, through a real rclpy."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import threading
from collections import defaultdict
from pathlib import Path

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from hardware import wait_for
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from std_srvs.srv import SetBool, Trigger

from rm_common.ros.node import RobotNode
from rm_common.runtime.component import OK
from rm_console.settings import RemoteSettings

ROOT = Path(__file__).parents[1]
PATIENCE = 400.0 if os.getenv("RM_ROS_EMULATED") else 120.0  # s; only a failure waits this long
_CRASHED = (1, -signal.SIGSEGV, -signal.SIGABRT, -signal.SIGILL)


class _Probe(RobotNode):
    def health(self):
        return OK, "", {}


class Process:
    def __init__(self, command, log, **options):
        self.log = log
        with log.open("w") as stream:
            self.popen = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                cwd=log.parent,
                start_new_session=True,
                **options,
            )

    @property
    def output(self):
        return self.log.read_text()

    def wait(self):
        return self.popen.wait(PATIENCE)

    def survivors(self):
        """The commands of the processes that this one started, and that still run."""
        listing = ["ps", "--sid", str(self.popen.pid), "-o", "stat=,args="]
        lines = subprocess.run(listing, capture_output=True, text=True).stdout.splitlines()
        return [line for line in lines if not line.startswith("Z")]

    def pid_of(self, node):
        """Of the latest process that a launch has started for this node."""
        return int(
            re.findall(rf"\[{node}-\d+\]: process started with pid \[(\d+)", self.output)[-1]
        )

    def interrupt(self):
        """Ctrl-C, which a terminal sends to the whole process group."""
        with contextlib.suppress(ProcessLookupError):  # the group may outlive its leader
            os.killpg(self.popen.pid, signal.SIGINT)
        try:
            return self.wait()
        except subprocess.TimeoutExpired:
            os.killpg(self.popen.pid, signal.SIGKILL)
            raise


class Graph:
    def __init__(self, namespace, folder):
        self.namespace, self.folder = namespace, folder
        self.node = _Probe("probe", RemoteSettings(), namespace=namespace)
        self.processes, self.diagnostics, self.stale = [], {}, {}
        self._heard, self._outlets, self._clients = defaultdict(list), {}, {}
        self.node.create_subscription(DiagnosticArray, "/diagnostics", self._note_health, 50)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self._spin)
        self._thread.start()

    def start(self, name, **parameters):
        """A node's own executable. In a parameter's name, `__` stands for a dot."""
        if name in ("chassis", "localiser") and os.environ["RM_ROS"] != "installed":
            parameters["publish_tf"] = False  # there is no tf2_msgs
        command = [sys.executable, str(ROOT / "nodes" / name), "--ros-args"]
        command += ["-r", f"__ns:=/{self.namespace}"]
        for key, value in parameters.items():
            command += ["-p", f"{key.replace('__', '.')}:={json.dumps(value)}"]
        return self.run(command)

    def run(self, command, **options):
        self.processes.append(
            Process(command, self.folder / f"{len(self.processes)}.log", **options)
        )
        return self.processes[-1]

    def launch(self, workspace, file, **arguments):
        pairs = [f"{k}:={v}" for k, v in {"namespace": self.namespace, **arguments}.items()]
        return self.run(["ros2", "launch", "rm_robot", file, *pairs], env=workspace)

    def until(self, condition):
        def met():
            for process in self.processes:
                assert process.popen.poll() not in _CRASHED, process.output
            return condition()

        return wait_for(met, PATIENCE)

    def heard(self, topic):
        """Every value on a topic, from the first call on."""
        if topic not in self._heard:
            self.node.listen(topic, self._heard[topic].append, depth=1000)
        return self._heard[topic]

    def latest(self, topic, condition=lambda _: True):
        values = self.heard(topic)
        return self.until(lambda: [value for value in values[-1:] if condition(value)])[0]

    def publish(self, topic, value=None, listeners=1):
        if topic not in self._outlets:
            self._outlets[topic] = self.node.outlet(topic)
            self.until(
                lambda: self._outlets[topic]._publisher.get_subscription_count() >= listeners
            )
        self._outlets[topic](value)

    def call(self, name, request=None, kind=Trigger):
        if name not in self._clients:
            self._clients[name] = self.node.create_client(kind, name)
        self.until(self._clients[name].service_is_ready)
        future = self._clients[name].call_async(request or kind.Request())
        self.until(future.done)
        return future.result()

    def enable(self, node, on=True):
        return self.call(f"{node}/enable", SetBool.Request(data=on), SetBool)

    def set_parameter(self, node, name, value):
        request = SetParameters.Request(
            parameters=[Parameter(name, value=value).to_parameter_msg()]
        )
        return self.call(f"{node}/set_parameters", request, SetParameters).results[0]

    def health(self, node, words=""):
        name = f"/{self.namespace}/{node}"
        self.until(lambda: name in self.diagnostics and words in self.diagnostics[name].message)
        return self.diagnostics[name]

    def close(self):
        for process in reversed(self.processes):
            process.interrupt()
            print(process.output)
        self._ending.set()
        self._thread.join()
        self._executor.shutdown()
        self.node.destroy_node()

    def _spin(self):
        while not self._ending.is_set() and rclpy.ok():
            self._executor.spin_once(0.05)

    def _note_health(self, message):
        for status in message.status:
            (self.stale if status.level == status.STALE else self.diagnostics)[status.name] = status
