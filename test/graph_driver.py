"""Start a launch file's processes, and talk to them from the test's own node."""

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from affect_lab.launching import description, supervisor
from affect_lab.nodes.client import GraphClient
from yarp_server import free_port


class Graph:
    def __init__(self, stack, name="sim", without=("body",), **arguments):
        port = free_port()
        self.name_server = f"127.0.0.1:{port}"
        arguments = {"image": "image", "window": "false", "yarp_port": str(port), **arguments}
        described = description.read(description.locate(name), arguments)
        self.described = {each.name: each for each in described}
        wanted = [each for each in described if each.name not in without]
        children = stack.enter_context(supervisor.running(wanted))
        self.children = {each.name: child for each, child in zip(wanted, children, strict=True)}

        context = rclpy.Context()
        rclpy.init(context=context, signal_handler_options=SignalHandlerOptions.NO)
        stack.callback(context.try_shutdown)
        self.node = rclpy.create_node("tester", context=context)
        stack.callback(self.node.destroy_node)
        executor = SingleThreadedExecutor(context=context)
        executor.add_node(self.node)
        self.client, self._stack = GraphClient(self.node, executor), stack
        self._reports = self.listen(DiagnosticArray, "/diagnostics")

    def listen(self, kind, topic):
        heard = []
        self.node.create_subscription(kind, topic, heard.append, 1000)
        return heard

    def restart(self, name):
        (self.children[name],) = self._stack.enter_context(
            supervisor.running([self.described[name]])
        )

    def until(self, done, timeout_s=30):
        assert self.client.wait(done, timeout_s)

    def until_reported(self, node, words):
        self._reports.clear()
        self.until(
            lambda: any(
                each.name == node and words in each.message
                for report in self._reports
                for each in report.status
            )
        )
