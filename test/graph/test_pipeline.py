import array
import signal
import subprocess
import sys
import time
from itertools import groupby

import numpy as np
import pytest
from affect_msgs.msg import Affect, Face, RobotCommand, Samples, SimulatedBody
from numpy.testing import assert_allclose
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image, JointState

from affect_core.nodes.support import seconds, set_stamp
from affect_core.types import ACTIONS
from affect_lab.nodes.client import image_message
from commands import affect, rows_of

pytestmark = pytest.mark.network


@pytest.fixture
def tapped(launch, tmp_path):
    """The graph with a recorder in the simulator's place, on its raw port."""
    graph = launch(without=("body", "simulator"), neck="false")
    with (log := tmp_path / "tap.txt").open("w") as file:
        tap = subprocess.Popen(
            [sys.executable, "-m", "bench.yarp_tap", graph.name_server], stdout=file
        )
    try:
        graph.client.connect()
        yield (
            graph,
            lambda: [
                line.split()[1:] for line in log.read_text().splitlines() if line[0].isdigit()
            ],
        )
    finally:
        tap.kill()
        tap.wait()


def test_the_clip_reaches_the_port_with_the_numbers_that_analyze_gives(
    tapped, clip, frames, tmp_path
):
    graph, arrived = tapped
    simulated = graph.listen(SimulatedBody, "simulated/body")

    answers = [graph.client.send(*frame) for frame in frames]

    assert affect("analyze", clip, "--out", tmp_path / "out.csv").returncode == 0
    for answer, row in zip(answers, rows_of(tmp_path / "out.csv"), strict=True):
        face, estimate = answer["face"], answer["affect"]
        ours = [estimate.valence, estimate.arousal, *np.sqrt(estimate.covariance[::3])]
        ours += [*np.degrees(face.pose, dtype=float), *face.actions]
        names = ("valence", "arousal", "valence_sd", "arousal_sd", "yaw", "pitch", "roll", *ACTIONS)
        assert_allclose(ours, [float(row[name]) for name in names], atol=1e-5, rtol=0)

    times_s = np.array([time_s for time_s, _ in frames])
    sent = [(float(stamp) - graph.client.origin_s, frame) for stamp, frame in arrived()]
    sent = [(time_s, frame) for time_s, frame in sent if time_s >= 0]
    assert all(abs(times_s - time_s).min() < 1e-4 for time_s, _ in sent)

    def shown(index):
        return {frame[0]: frame for time_s, frame in sent if time_s <= times_s[index]}

    assert [shown(90)[part] for part in "MLR"] == ["M38", "L04", "R04"]
    assert [shown(350)[part] for part in "MLR"] == ["M0B", "L02", "R02"]
    assert len(list(groupby(frame for _, frame in sent if frame[0] == "M"))) <= 10
    assert len(simulated) >= 19
    assert 50 < np.mean(simulated[-1].heart_rate_bpm.sample) < 110


def test_bad_input_and_dead_parts_leave_the_robot_at_rest(tapped, frames):
    graph, arrived = tapped

    def mouth():
        return next(frame for _, frame in reversed(arrived()) if frame[0] == "M")

    def smile(start_s):
        for i in range(15):
            graph.client.send(start_s + i / 25, frames[300][1])
        graph.until(lambda: mouth() == "M0B")

    graph.client.images.publish(Image(height=2, width=2, step=6, encoding="h264", data=bytes(12)))
    graph.until_reported("perception", "encoded as 'h264'")
    smile(0)
    graph.children["core_affect"].kill()
    graph.until(lambda: mouth() == "M08")
    graph.until_reported("perception", "nothing arrives on /image; start a camera")
    graph.restart("core_affect")
    graph.client.connect()
    smile(0)
    graph.children["mimicry"].send_signal(signal.SIGINT)
    assert graph.children["mimicry"].wait(10) == 0
    graph.until(lambda: mouth() == "M08")


def test_a_slow_node_drops_old_frames_from_a_best_effort_camera(tapped, frames):
    graph, _ = tapped
    camera, faces = (
        graph.node.create_publisher(Image, "image", qos_profile_sensor_data),
        graph.listen(Face, "face"),
    )
    graph.until(camera.get_subscription_count)
    graph.client.wait(lambda: False, 0.5)

    graph.children["perception"].send_signal(signal.SIGSTOP)
    for i in range(20):
        camera.publish(image_message(1000 + i, frames[i][1]))
    graph.children["perception"].send_signal(signal.SIGCONT)

    graph.until(lambda: faces and faces[-1].header.stamp.sec == 1019)
    assert len(faces) < 10


def test_a_camera_that_never_stamps_its_images_still_moves_the_robot(tapped, frames):
    graph, arrived = tapped

    for _ in range(40):
        graph.client.images.publish(image_message(0, frames[300][1]))
        graph.client.wait(lambda: False, 0.04)

    graph.until(lambda: "M0B" in [frame for _, frame in arrived()])


def test_the_simulated_neck_mirrors_her_and_a_frozen_robot_stalls_nothing(launch, frames):
    graph = launch()
    joints = graph.listen(JointState, "sim/joint_states")
    graph.client.connect()
    started_s = time.monotonic()

    def follows(index):
        answer = graph.client.send(time.monotonic() - started_s, frames[index][1])
        yaw, pitch, roll = 0.8 * answer["face"].pose
        wanted = np.radians(np.degrees([pitch, -roll, -yaw]).clip(-18, 18))
        return (
            joints
            and abs(wanted).max() > 0.1
            and np.allclose(joints[-1].position[:3], wanted, atol=0.03)
        )

    def keeps_trying(index):
        deadline = time.monotonic() + 30
        while not follows(index):
            assert time.monotonic() < deadline

    keeps_trying(420)
    graph.children["simulator"].send_signal(signal.SIGSTOP)
    for i in range(60):  # Each waits for its robot_command.
        graph.client.send(time.monotonic() - started_s, frames[300 + i][1])
    graph.until_reported("mimicry", "/icubSim")
    graph.children["simulator"].kill()
    graph.restart("simulator")
    keeps_trying(300)


def test_body_signals_alone_drive_the_estimate_and_leave_the_robot_neutral(launch):
    graph = launch(without=())
    estimates, commands = (
        graph.listen(Affect, "affect"),
        graph.listen(RobotCommand, "robot_command"),
    )
    skin = graph.node.create_publisher(Samples, "eda", 1000)
    graph.until_reported("core_affect", "nothing arrives on /face")
    graph.until(lambda: skin.get_subscription_count() and graph.node.count_publishers("body"))
    time_s = np.arange(60 * 20) / 20
    values = 5 + 0.01 * np.sin(time_s) + 2 / (1 + np.exp(50 - time_s))

    for second, chunk in enumerate(values.reshape(60, 20)):
        message = Samples(rate=20.0, values=array.array("f", chunk))
        set_stamp(message.header.stamp, 1000 + second)
        skin.publish(message)
        graph.client.wait(lambda: False, 0.03)

    graph.until(lambda: estimates and seconds(estimates[-1].header.stamp) >= 1057 and commands)
    by_second = {each.header.stamp.sec - 1000: each.arousal for each in estimates}
    assert by_second[54] > by_second[40] + 0.1
    assert {each.mouth for each in commands} == {"flat"}
