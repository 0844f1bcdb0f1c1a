import json
import resource
import shutil
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose, assert_array_equal
from rosbags.highlevel import AnyReader

from affect_lab.bags import Wanted, messages
from affect_lab.bags.corpus import Pictures, write_recording
from affect_lab.bags.inputs import steps
from affect_lab.bags.writer import new_bag
from affect_lab.cli import main
from affect_lab.corpora import Recording, open_corpus
from affect_lab.signals.read import Signal
from affect_lab.signals.sense import sense
from body.synthetic import beat_times, ecg
from recola_corpus import write_corpus


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, shared):
    return write_corpus(tmp_path_factory.mktemp("recola"), shared, people=2, seconds=6)


def bag(corpus, out, *options):
    return main(["bag", str(corpus), "--out", str(out), *options])


def contents(path):
    """By topic, read with nothing but the definitions in the bag."""
    found = {}
    with AnyReader([path]) as reader:
        for source, logged_ns, data in reader.messages():
            message = reader.deserialize(data, source.msgtype)
            stamp_s = message.header.stamp.sec + message.header.stamp.nanosec / 1e9
            found.setdefault(source.topic, []).append((stamp_s, logged_ns / 1e9, message))
    return found


def test_each_part_of_a_recording_lies_on_its_true_stamps(corpus, tmp_path):
    assert bag(corpus, tmp_path, "--only", "P16") == 0
    found = contents(tmp_path / "P16")

    timings = np.loadtxt(next(corpus.glob("*timings/*/P16.csv")), delimiter=";", skiprows=1)
    assert np.diff(timings[:, 1]).max() > 0.2
    assert_allclose([each[0] for each in found["/image_raw/compressed"]], timings[:, 1], atol=1e-9)
    table = np.loadtxt(next(corpus.glob("*Biosignals*/P16.csv")), delimiter=";", skiprows=1)
    for topic, column in (("/eda", 1), ("/ecg", 2)):
        times = [t + np.arange(len(m.values)) / m.rate for t, _, m in found[topic]]
        assert_allclose(np.concatenate(times), table[:, 0], atol=1e-6)
        assert_allclose([each[1] for each in found[topic]], [each[-1] for each in times], atol=1e-6)
        values = np.concatenate([m.values for *_, m in found[topic]])
        gain = values.std() / table[:, column].std() if topic == "/ecg" else 1  # It has no unit.
        assert_allclose(values, gain * table[:, column], atol=1e-5)
    ratings = open_corpus(corpus).recordings[0].ratings
    rated = [(t, m.valence, m.arousal) for t, _, m in found["/ratings"]]
    assert_allclose(rated, np.column_stack([ratings.time_s, ratings.merged]), atol=1e-9)


@pytest.mark.parametrize("form", ["png", "raw"])
def test_lossless_forms_keep_every_pixel(corpus, tmp_path, form):
    assert bag(corpus, tmp_path, "--only", "P17", "--images", form) == 0
    frames = open_corpus(corpus).recordings[1].frames()
    for (_, _, found, _), (_, image) in zip(steps(tmp_path / "P17", Wanted()), frames, strict=True):
        assert_array_equal(found, image)


def test_frames_shrink_to_the_height_asked_for(corpus, tmp_path):
    assert bag(corpus, tmp_path, "--only", "P17", "--height", "64") == 0
    assert next(steps(tmp_path / "P17", Wanted()))[2].shape == (64, 64, 3)


def test_the_metadata_has_what_jazzy_s_decoder_takes(corpus, tmp_path):
    """The keys and types of rosbag2_storage/yaml.hpp on the jazzy branch, for version 8."""
    assert bag(corpus, tmp_path, "--only", "P16", "--images", "none") == 0
    [(name, about)] = yaml.safe_load((tmp_path / "P16/metadata.yaml").read_text()).items()
    assert (name, about["version"]) == ("rosbag2_bagfile_information", 8)
    assert (about["storage_identifier"], about["relative_file_paths"]) == ("mcap", ["P16.mcap"])
    assert about["compression_mode"] == about["compression_format"] == ""  # MCAP's own is inside.
    assert isinstance(about["custom_data"], dict)
    assert isinstance(about["ros_distro"], str)
    for part in (about, *about["files"]):
        assert part["starting_time"] == {"nanoseconds_since_epoch": 0}
        assert part["duration"] == {"nanoseconds": 6_999_000_000}
        assert part["message_count"] == 70 + 70 + 151
    keys = {"name", "type", "serialization_format", "offered_qos_profiles", "type_description_hash"}
    for topic in about["topics_with_message_count"]:
        assert topic["topic_metadata"].keys() == keys
        assert all(isinstance(value, str) for value in topic["topic_metadata"].values())


@pytest.mark.skipif(not find_spec("rclpy"), reason="needs ROS 2")
def test_our_types_have_the_hashes_that_colcon_gave_them():
    from ament_index_python import get_package_share_path

    files = list((get_package_share_path("affect_msgs") / "msg").glob("*.json"))
    assert files
    for file in files:
        built = json.loads(file.read_text())["type_hashes"][0]
        assert messages.typestore().hash_rihs01(built["type_name"]) == built["hash_string"]


def test_a_bag_is_replaced_or_kept_only_when_asked(corpus, tmp_path, capsys):
    assert bag(corpus, tmp_path, "--only", "P16", "--images", "none") == 0
    assert bag(corpus, tmp_path) == 1
    assert "--overwrite or --resume" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["P16"]

    assert bag(corpus, tmp_path, "--resume") == 0
    assert "/image_raw/compressed" in contents(tmp_path / "P17").keys() - contents(tmp_path / "P16")
    assert bag(corpus, tmp_path, "--only", "P16", "--overwrite") == 0
    assert "/image_raw/compressed" in contents(tmp_path / "P16")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["P16", "P17"]


def test_overwrite_spares_a_folder_that_is_not_a_bag(corpus, tmp_path):
    (tmp_path / "P16").mkdir()
    (tmp_path / "P16/notes.txt").write_text("mine")
    assert bag(corpus, tmp_path, "--overwrite") == 1
    assert (tmp_path / "P16/notes.txt").exists()


def test_a_video_that_breaks_off_leaves_no_bag(corpus, tmp_path, capsys):
    video = next(shutil.copytree(corpus, tmp_path / "copy").glob("*/P17.mp4"))
    data = bytearray(video.read_bytes())
    data[len(data) // 2 : len(data) * 3 // 4] = bytes(len(data) * 3 // 4 - len(data) // 2)
    video.write_bytes(data)
    assert bag(tmp_path / "copy", tmp_path / "out", "--only", "P17") == 1
    assert "P17.mp4" in capsys.readouterr().err
    assert not list((tmp_path / "out").iterdir())


def test_a_name_taken_meanwhile_loses_neither_bag(tmp_path):
    def record():
        with new_bag(tmp_path / "bag") as write:
            write("/ratings", messages.RATING, 1, messages.rating_data(1, 0.5, 0))
            (tmp_path / "bag").write_text("another's")

    with pytest.raises(FileExistsError, match="the new bag is in") as raised:
        record()
    assert (tmp_path / "bag").read_text() == "another's"
    assert contents(tmp_path / str(raised.value).rpartition(" in ")[2])["/ratings"]


@pytest.mark.parametrize("failure", [OSError, ValueError, RuntimeError, KeyboardInterrupt])
@pytest.mark.parametrize("keep", [False, True])
def test_a_failure_leaves_a_readable_bag_only_if_it_is_to_be_kept(tmp_path, failure, keep):
    def record():
        with new_bag(tmp_path / "bag", keep=lambda: keep) as write:
            write("/ratings", messages.RATING, 1, messages.rating_data(1, 0.5, 0))
            raise failure("the cause")

    with pytest.raises((failure, OSError), match="the cause") as raised:
        record()
    assert len(list(tmp_path.iterdir())) == keep
    if keep:
        said = getattr(raised.value, "__notes__", [str(raised.value)])[0]
        [(*_, rating)] = contents(Path(said.rpartition(" is in ")[2]))["/ratings"]
        assert rating.valence == 0.5


def test_a_disk_that_fills_keeps_all_that_reached_it(tmp_path):
    room, rng = 3_000_000, np.random.default_rng(0)

    def record():
        with new_bag(tmp_path / "bag", keep=lambda: True) as write:
            for number in range(100):
                write("/ratings", messages.RATING, number, rng.bytes(100_000))

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(OSError, match="too large; what was written is in") as raised:
            record()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    [file] = Path(str(raised.value).rpartition(" is in ")[2]).glob("*.mcap")
    assert file.stat().st_size == room


class InMemory:
    def __init__(self, signal):
        self.read = lambda: [signal]


def through_a_bag(path, signal):
    recording = Recording("lab", "one", "one", signal_files=(InMemory(signal),))
    write_recording(path, recording, Pictures("none", 85), overwrite=False)
    return {t: body.rr for *_, windows in steps(path, Wanted()) for t, body in windows}


@pytest.mark.parametrize("kind", ["ecg", "rr", "pulse"])
def test_a_heart_signal_with_holes_is_sensed_as_from_its_file(tmp_path, kind):
    beats = beat_times(40)
    kept = np.delete(np.arange(10_000), np.r_[3000:3003, 5010:5035, 7000:7400])
    signal = {
        "ecg": Signal("ecg", kind, kept / 250, ecg(40)[kept], 250.0),
        "rr": Signal("rr", kind, beats[1:], np.diff(beats)),
        "pulse": Signal("hr", kind, np.arange(1.0, 40), 70 + 5 * np.sin(np.arange(39) / 4)),
    }[kind]
    found = through_a_bag(tmp_path / "bag", signal)
    expected = {time_s: body.rr for time_s, body in sense([signal])[0]}
    assert sum(not each.fault for each in found.values()) > 15
    for time_s, channel in found.items():
        assert_allclose(channel.wavelets, expected[time_s].wavelets, atol=1e-3)


def test_a_signal_that_starts_before_zero_moves_by_whole_seconds(tmp_path):
    through_a_bag(tmp_path / "bag", Signal("ecg", "ecg", np.arange(750) / 250 - 1.5, ecg(3), 250.0))
    assert contents(tmp_path / "bag")["/ecg"][0][0] == 0.5
