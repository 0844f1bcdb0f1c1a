"""The real graph. A pass that follows a jump must give the numbers of a graph just started."""

import signal
from contextlib import ExitStack

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from rosbags.highlevel import AnyReader

from affect_lab.bags import Wanted
from affect_lab.bags.inputs import windows_after
from affect_lab.bags.playback import Playback, in_form
from affect_lab.bags.reader import Bag
from affect_lab.cli import main
from affect_lab.pipeline import Pipeline
from affect_perception.body.sensing import EDA_SLOW, BodySensing
from affect_perception.image_messages import decode
from bags.making import EPOCH_S, body_messages, compressed, raw, write_bag
from commands import affect

pytest.importorskip("rclpy")

from affect_msgs import msg, srv
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage
from std_srvs.srv import Trigger

from graph_driver import Graph

SECONDS, LEADS = 60, ("ecg", "eda")


@pytest.fixture(scope="module")
def bag(tmp_path_factory, faces):
    """A frame at a quarter past each second, with ECG and EDA."""
    pngs = [compressed(cv2.imencode(".png", each[..., ::-1])[1]) for each in faces]
    frames = [("/cam/compressed", EPOCH_S + t + 0.25, pngs[t % 20]) for t in range(SECONDS)]
    entries = frames + body_messages(SECONDS, EPOCH_S)
    return write_bag(tmp_path_factory.mktemp("replay") / "bag", entries)


def offset(message):
    return message.header.stamp.sec - EPOCH_S + message.header.stamp.nanosec / 1e9


def played(path, start_s, end_s):
    with Bag(path) as opened:
        playback = Playback(opened, Wanted(), start_s, end_s)
        return [(playback.roles[m.topic], m) for m in playback.messages(playback.start_ns)]


def sensed(body):
    """In the first second either lead may be absent, or settling, by which one arrives first."""
    if not (body.rr and len(body.rr.wavelets) and body.eda and len(body.eda.slow)):
        return [np.nan] * (14 + len(EDA_SLOW))
    return [*body.rr.wavelets, *body.eda.slow]


def afresh(messages):
    """The affect at each frame and the body at each second, from new stages in this process."""
    pipeline, sensing, affects, bodies = Pipeline(), BodySensing(), [], []
    for role, message in messages:
        if role == "image":
            _, estimate = pipeline.estimate(message.stamp_s, decode(message.fields()))
            affects.append([message.stamp_s - EPOCH_S, *estimate.mean])
        else:
            for end_s, body in windows_after(sensing, role, message):
                pipeline.core.add_body(end_s, body)
                bodies.append([end_s - EPOCH_S, *sensed(body)])
    return np.array(affects), np.array(bodies)


def numbers(affects, bodies):
    return (
        np.array([[offset(each), each.valence, each.arousal] for each in affects]),
        np.array([[offset(each), *sensed(each)] for each in bodies]),
    )


class Heard:
    def __init__(self, graph):
        self._graph = graph
        self.affects = graph.listen(msg.Affect, "affect")
        self.bodies = graph.listen(msg.Body, "body")

    def expect(self, expected):
        """Wait for one pass, compare it, and forget it with all that came before."""
        assert np.isfinite(expected[1][-1]).all()
        for which, (heard, wanted) in enumerate(zip(self.lists(), expected, strict=True)):

            def span(heard=heard, wanted=wanted):
                times = [offset(each) for each in heard]
                first = times.index(wanted[0, 0]) if wanted[0, 0] in times else len(times)
                return first + len(wanted) <= len(times) and slice(first, first + len(wanted))

            self._graph.until(span, 90)
            assert_allclose(numbers(*self.lists())[which][span()], wanted, atol=1e-5)
            del heard[: span().stop]

    def lists(self):
        return self.affects, self.bodies


def call(graph, kind, name, **fields):
    client = graph.node.create_client(kind, f"player/{name}")
    graph.until(client.service_is_ready, 60)
    future = client.call_async(kind.Request(**fields))
    graph.until(future.done)
    return future.result().success


def read(path):
    found = {}
    with AnyReader([path]) as reader:  # It knows no type but those that the bag defines.
        for source, _, data in reader.messages():
            found.setdefault(source.topic, []).append(reader.deserialize(data, source.msgtype))
    return found


@pytest.mark.network
def test_a_loop_and_even_a_short_seek_start_every_filter_afresh(bag):
    with ExitStack() as stack:
        arguments = {"bag": str(bag), "rate": "0.01", "loop": "true", "start": "29.8"}
        graph = Graph(stack, "replay", without=(), **arguments)
        heard, clocks = Heard(graph), graph.listen(Clock, "/clock")
        graph.until(lambda: len(clocks) > 3, 90)
        assert clocks[-1].clock.sec == EPOCH_S + 30
        assert not call(graph, srv.Seek, "seek", offset_s=61.0)
        assert not call(graph, srv.SetRate, "set_rate", rate=0.0)

        assert call(graph, srv.SetRate, "set_rate", rate=100.0)
        whole = afresh(played(bag, 29.8, 0))
        heard.expect(whole)
        heard.expect(whole)

        assert call(graph, srv.SetRate, "set_rate", rate=3.0)
        assert call(graph, srv.Seek, "seek", offset_s=2.0)
        graph.until(lambda: any(4 < offset(each) < 30 for each in heard.affects))
        assert call(graph, Trigger, "pause")
        graph.client.wait(lambda: False, 1.0)
        paused_s = clocks[-1].clock.sec - EPOCH_S
        assert 4 <= paused_s < 28

        ahead_s = paused_s + 2.0  # Too near for the stamps alone to tell of a jump.
        for each in heard.lists():
            each.clear()
        assert call(graph, srv.Seek, "seek", offset_s=ahead_s)
        assert call(graph, srv.SetRate, "set_rate", rate=100.0)
        assert call(graph, Trigger, "resume")
        heard.expect(afresh(played(bag, ahead_s, ahead_s + 30)))


@pytest.mark.network
def test_an_outside_player_s_jumps_reset_the_graph_and_ctrl_c_closes_the_record(bag, tmp_path):
    with ExitStack() as stack:
        graph = Graph(stack, "replay", without=(), image="image_raw", record=str(tmp_path / "out"))
        assert "player" not in graph.children
        heard, clock = Heard(graph), graph.node.create_publisher(Clock, "/clock", 10)
        outlets = {lead: graph.node.create_publisher(msg.Samples, lead, 10) for lead in LEADS}
        outlets["image"] = graph.node.create_publisher(CompressedImage, "image_raw/compressed", 10)
        for node in ("perception", "body: ecg", "core_affect", "recorder"):
            graph.until_reported(node, "")

        def play(start_s, end_s):
            for role, message in (messages := played(bag, start_s, end_s)):
                now = Clock()
                now.clock.sec, now.clock.nanosec = divmod(message.logged_ns, 10**9)
                clock.publish(now)
                outlets[role].publish(message.data)
                time_s = message.stamp_s - EPOCH_S
                if role == "image":
                    graph.until(lambda t=time_s: heard.affects and offset(heard.affects[-1]) == t)
                elif role == "eda" and time_s % 1:
                    graph.until(lambda t=time_s: heard.bodies and offset(heard.bodies[-1]) > t)
            heard.expect(expected := afresh(messages))
            return expected

        passes = [play(0, 25), play(35, 60), play(5, 30)]
        graph.children["recorder"].send_signal(signal.SIGINT)
        assert graph.children["recorder"].wait(30) == 0

    found = read(tmp_path / "out")
    for which, recorded in enumerate(numbers(found["/affect"], found["/body"])):
        assert_allclose(recorded, np.vstack([each[which] for each in passes]), atol=1e-5)
    assert found.keys() >= {"/face", "/robot_command", "/simulated/body", "/ecg", "/diagnostics"}
    assert not [topic for topic in found if "image" in topic]
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.network
def test_replaying_a_ros1_bag_records_the_numbers_of_analyze(tmp_path, faces, analyze):
    frames = [("/cam", EPOCH_S + n / 8, raw(each, padding=2)) for n, each in enumerate(faces)]
    source, out = write_bag(tmp_path / "old one.bag", frames, "ros1"), tmp_path / "out"
    options = "--rate", "100", "--end", "2", "--headless", "--record", out, "--record-images"
    done = affect("replay", source, *options)
    assert done.returncode == 0, done.stderr

    names = ("time", "valence", "arousal")
    rows = analyze(source)[1][:17]
    expected = np.array([[float(row[name]) for name in names] for row in rows]) - [EPOCH_S, 0, 0]
    assert_allclose(numbers(read(out)["/affect"], [])[0], expected, atol=1e-5)
    assert analyze(out)[1] == rows


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--start", "61"], "61 s is outside the 0 to 59.749 s played"),
        (["--start", "9", "--end", "8"], "9 s is outside the 0 to 8 s played"),
        (["--record", "."], "exists already"),
        (["--record-images"], "goes with --record"),
        (["--image-topic", "/webcam"], "it has '/cam/compressed'"),
        ([], "this system allows no private network"),
    ],
)
def test_what_cannot_be_replayed_is_one_line_before_any_node_starts(
    bag, capsys, monkeypatch, options, words
):
    monkeypatch.setenv("AFFECT_NETWORK", "host")
    assert main(["replay", str(bag), *options]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert words in line


def test_a_frame_changes_form_for_the_graph_without_loss(bag):
    _, frame = next(each for each in played(bag, 0, 1) if each[0] == "image")
    unpacked = in_form(frame, compressed=False)
    packed = in_form(unpacked, compressed=True)
    assert (unpacked.fields().encoding, packed.kind) == ("rgb8", frame.kind)
    assert packed.stamp_s == frame.stamp_s
    assert (decode(packed.fields()) == decode(frame.fields())).all()
