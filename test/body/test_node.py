import signal
import subprocess
import sys
import time
import uuid

import numpy as np
import pytest
from numpy.testing import assert_equal

from affect_perception.body.sensing import BodySensing
from body.synthetic import ecg, eda, numbers

pytestmark = pytest.mark.network
rclpy = pytest.importorskip("rclpy")


class Graph:
    """The real node in its own process, and a node here that talks to it."""

    def __init__(self, *parameters):
        from affect_msgs.msg import Body
        from diagnostic_msgs.msg import DiagnosticArray

        space = f"/body_{uuid.uuid4().hex}"
        command = [sys.executable, "-m", "affect_perception.nodes.body", "--ros-args"]
        command += ["-r", f"__ns:={space}", *(word for p in parameters for word in ("-p", p))]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self.context = rclpy.Context()
        self.context.init()
        self.node = rclpy.create_node("driver", namespace=space, context=self.context)
        self.executor = rclpy.executors.SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        self.bodies, self.statuses = [], {}
        self.node.create_subscription(Body, "body", self.bodies.append, 100)
        self.node.create_subscription(DiagnosticArray, "/diagnostics", self.on_diagnostics, 10)

    def on_diagnostics(self, report):
        self.statuses |= {status.name: status.message for status in report.status}

    def wait(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.statuses
            self.executor.spin_once(timeout_sec=0.05)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        log = self.process.communicate(timeout=20)[1]
        self.executor.shutdown()
        self.node.destroy_node()
        self.context.shutdown()
        assert self.process.returncode == 0, log
        assert "Traceback" not in log


def test_topics_give_the_stages_numbers_and_a_bad_message_is_named():
    from affect_msgs.msg import Samples

    from affect_core.nodes.body_messages import body_from_message

    heart, skin = ecg(12).astype(np.float32), eda(12).astype(np.float32)
    sensing = BodySensing()
    sensing.add_ecg(100, 250, heart)
    sensing.add_eda(100, 40, skin)
    with Graph("patience:=30") as graph:
        topics = {lead: graph.node.create_publisher(Samples, lead, 100) for lead in ("ecg", "eda")}

        def send(lead, start, rate, values, unit=""):
            message = Samples(rate=float(rate), unit=unit, values=values.tolist())
            message.header.stamp.sec, message.header.stamp.nanosec = divmod(
                round(start * 1e9), 10**9
            )
            topics[lead].publish(message)

        def refused():
            for lead in topics:
                send(lead, 0, 250, heart[:5], "furlongs")
            return sum("'furlongs' is not a unit" in text for text in graph.statuses.values()) == 2

        graph.wait(refused)
        for half in range(24):
            send("ecg", 100 + half / 2, 250, heart[125 * half :][:125])
            send("eda", 100 + half / 2, 40, skin[20 * half :][:20])
            time.sleep(0.3 if half == 0 else 0)  # Until the node knows of both leads.
        graph.wait(lambda: len(graph.bodies) == 12)
    received = [(body.header.stamp.sec, body_from_message(body)) for body in graph.bodies]
    assert_equal(numbers(received), numbers(sensing.step()))


def test_an_lsl_outlet_may_appear_late_and_restart():
    pylsl = pytest.importorskip("pylsl")
    name, beats = f"strap-{uuid.uuid4().hex}", np.arange(0.4, 12, 0.75)

    def play(graph, ago):
        info = pylsl.StreamInfo(name, "ECG", 2, 250, "float32", "strap")
        info.set_channel_units(["g", "microvolts"])
        outlet = pylsl.StreamOutlet(info)
        graph.wait(outlet.have_consumers)
        graph.bodies.clear()
        samples = np.column_stack([np.zeros(3000), 1000 * ecg(12, beats=beats)])
        outlet.push_chunk(samples.astype(np.float32), pylsl.local_clock() - ago)
        end = time.time() - ago
        graph.wait(lambda: graph.bodies and graph.bodies[-1].header.stamp.sec > end - 1.1)
        last = graph.bodies[-1]
        assert last.header.stamp.sec < end + 0.1
        assert last.rr.value == pytest.approx(0.75, abs=0.003)
        assert not last.eda.present

    with Graph(f"lsl_ecg:={name}", "lsl_ecg_channel:=1") as graph:
        for ago in 20, 0:
            graph.statuses.clear()
            graph.wait(lambda: "waiting for an LSL stream" in graph.statuses.get("body: ecg", ""))
            play(graph, ago)
