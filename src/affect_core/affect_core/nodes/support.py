"""What every node needs: a main loop, described parameters, stamps and queues."""

import difflib
import gc
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import rclpy
from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.qos_overriding_options import QoSOverridingOptions
from threadpoolctl import threadpool_limits

# Depth 1: a slow consumer takes the newest message and drops the rest. Best effort matches any
# publisher, and never makes one wait.
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
RESULTS = QoSProfile(depth=10, reliability=ReliabilityPolicy.RELIABLE)


def run(make_node: Callable[[], Node], loop: Callable[..., None] | None = None) -> None:
    """Spin one node until Ctrl-C or SIGTERM. A bad parameter or file is one line and status 1.

    Args:
        make_node: Builds the node. Its `destroy_node` releases whatever it holds.
        loop: Called with the node and its executor, in place of spinning.
    """
    node = None
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt_once)
    try:
        rclpy.init()
        node = make_node()
        _refuse_unknown_parameters(node)
        threadpool_limits(1)  # Our matrices are small: more threads only spin.
        gc.freeze()  # Or the collector walks all that was imported, in the middle of a frame.
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        loop(node, executor) if loop else executor.spin()
    except (KeyboardInterrupt, ExternalShutdownException):
        pass
    except (OSError, ValueError) as error:
        sys.exit(f"{Path(sys.argv[0]).name}: {error}")
    except Exception:
        if rclpy.ok():  # Otherwise a call raced with the shutdown.
            raise
    finally:
        _ignore_interrupts()
        if node is not None:
            node.destroy_node()
        rclpy.try_shutdown()


def _refuse_unknown_parameters(node: Node) -> None:
    """ROS ignores a mistyped name in silence. One like none of ours may be another node's."""
    known = node.get_parameters_by_prefix("")
    for name in node._parameter_overrides.keys() - known.keys():
        if "." not in name and (meant := difflib.get_close_matches(name, known, 1, 0.8)):
            raise ValueError(f"there is no parameter {name}; did you mean {meant[0]}?")


def _interrupt_once(*_: object) -> None:
    _ignore_interrupts()  # Ctrl-C comes from the terminal and again from the launcher.
    raise KeyboardInterrupt


def _ignore_interrupts() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)


def parameter[T: (bool, int, float, str)](
    node: Node,
    name: str,
    default: T,
    description: str,
    *,
    limits: tuple[float, float] | None = None,
    choices: Sequence[str] = (),
) -> T:
    """Declare a read-only parameter and return its value. A whole number may stand for a float."""
    descriptor = ParameterDescriptor(description=description, read_only=True, dynamic_typing=True)
    if choices:
        descriptor.additional_constraints = f"One of: {', '.join(choices)}"
    if limits:
        low, high = map(float, limits)
        descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
    given = node._parameter_overrides.get(name)
    value: Any = default if given is None else given.value
    if isinstance(default, float) and type(value) is int:
        value = float(value)
    if type(value) is not type(default):
        raise ValueError(f"parameter {name} must be a {type(default).__name__}, not {value!r}")
    if choices and value not in choices:
        raise ValueError(f"parameter {name} must be one of {', '.join(choices)}, not {value!r}")
    if limits and not limits[0] <= float(value) <= limits[1]:
        raise ValueError(f"parameter {name} must lie from {limits[0]} to {limits[1]}, not {value}")
    node.declare_parameter(name, value, descriptor, ignore_override=True)
    return value


def subscribe(node: Node, kind: type, topic: str, callback: Callable[..., None]) -> Any:
    """Subscribe to the newest message alone, unless the user's `qos_overrides` say otherwise."""
    options = QoSOverridingOptions.with_default_policies()
    return node.create_subscription(kind, topic, callback, NEWEST, qos_overriding_options=options)


def publisher(node: Node, kind: type, topic: str) -> Any:
    """A reliable publisher that takes the user's `qos_overrides`."""
    options = QoSOverridingOptions.with_default_policies()
    return node.create_publisher(kind, topic, RESULTS, qos_overriding_options=options)


def steady_timer(node: Node, period_s: float, callback: Callable[[], None]) -> Any:
    """A timer that keeps running when simulated time stops or is set back."""
    return node.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def seconds(stamp: Any) -> float:
    """A header's stamp in seconds."""
    return stamp.sec + stamp.nanosec * 1e-9


def set_stamp(stamp: Any, time_s: float) -> None:
    stamp.sec, stamp.nanosec = divmod(round(time_s * 1e9), 10**9)
