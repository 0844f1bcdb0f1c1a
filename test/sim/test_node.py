"""The node in its own process, with a real name server, real YARP clients and real DDS."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from affect_sim.head import Head
from yarp_server import free_port, yarp_server

pytestmark = pytest.mark.network
os.environ.setdefault("YARP_QUIET", "1")
yarp = pytest.importorskip("yarp")
rclpy = pytest.importorskip("rclpy")
msg = pytest.importorskip("sensor_msgs.msg")

NAMES = ["neck_pitch", "neck_roll", "neck_yaw", "eyes_tilt", "eyes_version", "eyes_vergence"]


@contextmanager
def simulator(namespace="/", **parameters):
    command = [sys.executable, "-m", "affect_sim.nodes.simulator", "--ros-args"]
    command += ["-r", f"__ns:={namespace}"]
    for name, value in {"window": "false", **parameters}.items():
        command += ["-p", f"{name}:={value}"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            finally:
                process.kill()


def assert_stops_quietly(process, number):
    deadline = time.monotonic() + 4
    while process.poll() is None and time.monotonic() < deadline:
        process.send_signal(number)
        time.sleep(0.01)
    assert process.poll() == 0
    assert process.stdout.read() == ""


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    with yarp_server() as address, pytest.MonkeyPatch.context() as patch:
        patch.setenv("YARP_CONFIG_HOME", str(tmp_path_factory.mktemp("yarp")))
        host, port = address.split(":")
        yarp.Network.init()
        yarp.Network.setNameServerContact(yarp.Contact("/root", "tcp", host, int(port)))
        context = rclpy.Context()
        context.init()
        node = rclpy.create_node("viewer", context=context)
        executor = rclpy.executors.SingleThreadedExecutor(context=context)
        executor.add_node(node)
        images, joints = [], []
        node.create_subscription(msg.Image, "/main/sim/image", images.append, 10)
        node.create_subscription(msg.JointState, "/main/sim/joint_states", joints.append, 10)

        def until(condition):
            deadline = time.monotonic() + 15
            while not condition():
                assert time.monotonic() < deadline
                executor.spin_once(0.01)

        # Simulated time that never starts: the timers must not care.
        with simulator("/main", name_server=address, use_sim_time="true") as process:
            assert "Listening on /icubSim/face/raw/in" in process.stdout.readline()
            options = yarp.Property()
            options.fromString("(device remote_controlboard) (remote /icubSim/head) (local /test)")
            with closing(yarp.PolyDriver(options)) as board:
                assert board.isValid()
                until(lambda: images and joints)
                yield SimpleNamespace(
                    address=address, board=board, images=images, joints=joints, until=until
                )
                assert_stops_quietly(process, signal.SIGINT)  # With a client still connected.
        node.destroy_node()
        context.shutdown()


@pytest.fixture
def motors(robot):
    motors = robot.board.viewIPositionControl()
    assert motors.setRefSpeeds(yarp.DVector([100.0] * 6))
    assert motors.positionMove(yarp.DVector([0.0] * 6))
    robot.until(lambda: encoders(robot) == [0] * 6)
    return motors


def encoders(robot):
    found = yarp.DVector(6)
    return list(found) if robot.board.viewIEncoders().getEncoders(found) else None


def test_a_control_board_client_finds_an_icubs_joints(robot):
    info, low, high = robot.board.viewIAxisInfo(), yarp.DVector(1), yarp.DVector(1)
    assert [info.getAxisName(joint) for joint in range(6)] == NAMES
    assert info.getJointType(0) == yarp.VOCAB_JOINTTYPE_REVOLUTE
    assert robot.board.viewIControlLimits().getLimits(0, low, high)
    assert (low[0], high[0]) == (-30, 22)
    assert robot.board.viewIControlMode().getControlMode(2) == yarp.VOCAB_CM_POSITION


def test_encoders_joint_states_and_picture_agree_after_a_burst_and_a_move(robot, motors):
    frames = ["L08", *["M38", "M16"] * 200, "R01", "nonsense", "M0B", *["S48", "S30"] * 50]
    with closing(yarp.Port()) as port:
        assert port.open("/test/face")
        assert port.addOutput("/icubSim/face/raw/in")
        for text in [*frames, "", "7", "(M38)", "M38 M38"]:
            port.write(yarp.Bottle(text))
    assert motors.positionMove(3, yarp.IVector([0, 1, 2]), yarp.DVector([10, -5, 500]))

    with closing(Head()) as twin:
        for frame in frames:
            twin.apply(frame)
        twin.move((10, -5, 45))
        twin.step(0)
        twin.step(9)
        expected = twin.render().tobytes()
    robot.until(lambda: robot.images[-1].data.tobytes() == expected)
    image = robot.images[-1]
    assert (image.encoding, image.width, image.height, image.step) == ("rgb8", 360, 360, 1080)
    robot.until(lambda: encoders(robot) == [10, -5, 45, 0, 0, 0])
    robot.until(lambda: np.allclose(np.degrees(robot.joints[-1].position), encoders(robot)))
    assert robot.joints[-1].name == NAMES
    assert motors.isMotionDone()


def test_a_joint_keeps_to_its_reference_speed_and_stops_when_told(robot, motors):
    assert motors.setRefSpeed(2, 10.0)
    start = time.monotonic()
    assert motors.positionMove(2, 45.0)
    robot.until(lambda: encoders(robot)[2] > 5)
    assert time.monotonic() - start > 0.4
    assert robot.board.viewIEncoders().getEncoderSpeed(2) == pytest.approx(10)
    assert not motors.isMotionDone()
    assert motors.stop(2)
    assert motors.isMotionDone()
    assert encoders(robot)[2] < 40


def test_an_idle_joint_stays_put(robot, motors):
    modes = robot.board.viewIControlMode()
    assert modes.setControlMode(0, yarp.VOCAB_CM_IDLE)
    robot.until(lambda: modes.getControlMode(0) == yarp.VOCAB_CM_IDLE)
    assert motors.positionMove(2, yarp.IVector([0, 1]), yarp.DVector([5, 5]))
    robot.until(lambda: encoders(robot)[:2] == [0, 5])
    assert modes.setControlMode(0, yarp.VOCAB_CM_POSITION)


def test_replies_read_like_those_of_yarps_own_board(robot, motors):
    requests = (
        "get prot; get axes; get name 2; get llim 0; get encs; get enc 1; get icmd cmod 3;"
        "get icmd cmds; get icmd cmog 2 (0 1); set icmd cmod 0 pos; set velg 2 (0 1) (30.0 20.0);"
        "get vel 1; get velg 2 (1 0); set posg 2 (0 1) (5.0 2.0); set rel 1 1.0; get poss;"
        "set acc 0 9.0; get acc 0; set stog 2 (0 1)"
    )
    command = ["yarpdev", "--device", "deviceBundler", "--name", "/real"]
    command += [
        "--wrapper_device",
        "controlBoard_nws_yarp",
        "--attached_device",
        "fakeMotionControl",
    ]
    command += ["--GENERAL::Joints", "6", "--GENERAL::AxisName", f"({' '.join(NAMES)})"]
    command += ["--LIMITS::Min", "(-30 0 0 0 0 0)", "--LIMITS::Max", "(22 1 1 1 1 1)"]

    def replies(board):
        with closing(yarp.Port()) as port:
            assert port.open("/test/rpc")
            assert port.addOutput(f"{board}/rpc:i")
            for request in requests.split(";"):
                reply = yarp.Bottle()
                assert port.write(yarp.Bottle(request), reply)
                words = [reply.get(index).toString() for index in range(reply.size())]
                yield words[:-4] + words[-1:] if "tsta" in words else words

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as real:
        try:
            assert any(b"active in background" in line for line in real.stdout)
            assert list(replies("/icubSim/head")) == list(replies("/real"))
        finally:
            real.kill()


def test_a_still_head_is_published_about_once_a_second(robot, motors):
    seen = len(robot.joints)
    robot.until(lambda: len(robot.joints) > seen + 15)
    seen, start = len(robot.images), time.monotonic()
    robot.until(lambda: time.monotonic() > start + 1.5)
    assert 1 <= len(robot.images) - seen <= 2


def test_a_second_simulator_waits_for_the_ports_and_leaves_the_first_alone(robot):
    with simulator(name_server=robot.address) as process:
        assert "another simulator" in process.stdout.readline()
        assert_stops_quietly(process, signal.SIGTERM)
    assert yarp.Network.exists("/icubSim/head/state:o")


def test_it_waits_for_its_name_server_outlives_it_and_saves_no_address(tmp_path, monkeypatch):
    monkeypatch.setenv("YARP_CONFIG_HOME", str(tmp_path))
    port = free_port()
    with simulator(name_server=f"127.0.0.1:{port}", robot="late", rate_hz=10) as process:
        assert "Waiting for the YARP name server" in process.stdout.readline()
        with yarp_server(port):
            assert "Listening on /late/face/raw/in" in process.stdout.readline()
        assert_stops_quietly(process, signal.SIGTERM)
    assert not list(tmp_path.iterdir())


def test_it_stops_while_a_name_server_keeps_it_waiting():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(15)
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with simulator(name_server=address) as process, silent.accept()[0]:
            assert_stops_quietly(process, signal.SIGINT)


@pytest.mark.parametrize(
    ("name", "value"), [("head", "new"), ("name_server", "nowhere"), ("rate_hz", 0)]
)
def test_a_bad_parameter_is_named_in_one_line(name, value):
    with simulator(**{name: value}) as process:
        (line,) = process.stdout.readlines()
        assert process.wait() == 2
    assert name in line
