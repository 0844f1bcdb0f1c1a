import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from affect_core import model_file
from affect_lab.bags import Wanted
from affect_lab.bags.inputs import steps
from affect_lab.cli import main
from affect_lab.video import Video
from bags.making import EPOCH_S, body_messages, compressed, raw, write_bag
from body.synthetic import ecg
from commands import rows_of, write_video

BLANK = raw(np.zeros((8, 8, 3), np.uint8))
# Four flat colours, each wide enough for a Bayer filter or subsampled chroma to keep its middle.
COLOURS = np.array([[[200, 40, 30], [30, 180, 60]], [[40, 60, 210], [128, 128, 128]]], np.uint8)
RGB = COLOURS.repeat(16, 0).repeat(24, 1)
GREY = RGB[..., 0]
OPAQUE = np.full((*GREY.shape, 1), 255, np.uint8)
# ITU-R BT.601, in the studio range.
TO_YUV = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112], [112, -93.786, -18.214]])
Y, U, V = (RGB / 255 @ TO_YUV.T + [16, 128, 128]).round().astype(np.uint8).transpose(2, 0, 1)


def bayer(order):
    mosaic = np.empty_like(GREY)
    for place, letter in enumerate(order):
        cell = np.s_[place // 2 :: 2, place % 2 :: 2]
        mosaic[cell] = RGB[cell][..., "rgb".index(letter)]
    return mosaic


def chroma(first, second):
    return np.where(np.arange(RGB.shape[1]) % 2, second, first)


ENCODED = {
    "rgb8": RGB,
    "bgr8": RGB[..., ::-1],
    "8UC3": RGB[..., ::-1],
    "rgba8": np.dstack([RGB, OPAQUE]),
    "bgra8": np.dstack([RGB[..., ::-1], OPAQUE]),
    "8UC4": np.dstack([RGB[..., ::-1], OPAQUE]),
    "rgb16": RGB.astype("<u2") * 256,
    "bgr16": (RGB[..., ::-1].astype("<u2") * 256).astype(">u2"),
    "mono8": GREY,
    "8UC1": GREY,
    "mono16": GREY.astype("<u2") * 256,
    **{f"bayer_{order}8": bayer(order) for order in ("rggb", "bggr", "gbrg", "grbg")},
    "bayer_rggb16": bayer("rggb").astype("<u2") * 256,
    **dict.fromkeys(("yuyv", "yuv422_yuy2"), np.dstack([Y, chroma(U, V)])),
    **dict.fromkeys(("uyvy", "yuv422"), np.dstack([chroma(U, V), Y])),
    "nv12": np.vstack([Y, chroma(U, V)[::2]]),
    "nv21": np.vstack([Y, chroma(V, U)[::2]]),
}


def only_picture(tmp_path, message):
    [(_, _, image, _)] = steps(write_bag(tmp_path / "bag", [("/cam", 5, message)]), Wanted())
    assert image.shape == RGB.shape
    return image[8::16, 12::24].astype(int)


@pytest.mark.parametrize("padding", [0, 6])
@pytest.mark.parametrize("encoding", ENCODED)
def test_every_common_encoding_gives_the_true_colours(tmp_path, encoding, padding):
    found = only_picture(tmp_path, raw(ENCODED[encoding], encoding, padding, len(RGB)))
    expected = COLOURS[..., :1] if encoding in ("mono8", "mono16", "8UC1") else COLOURS
    assert np.abs(found - expected).max() <= 2


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp"])
def test_a_compressed_image_is_read_whatever_its_format_text_says(tmp_path, suffix):
    message = compressed(cv2.imencode(suffix, RGB[..., ::-1])[1], "rgb8; jpeg compressed bgr8")
    assert np.abs(only_picture(tmp_path, message) - COLOURS).max() <= 4


@pytest.fixture(scope="module")
def video(tmp_path_factory, faces):
    timed = [(0.04 * number + 0.3 * (number > 3), each) for number, each in enumerate(faces[::3])]
    return write_video(tmp_path_factory.mktemp("video") / "clip.mp4", timed)


@pytest.mark.parametrize(
    ("name", "storage", "compression", "bare"),
    [
        ("bag", "mcap", None, ""),
        ("bag", "mcap", "STORAGE", "bag.mcap"),
        ("bag", "mcap", "FILE", ""),
        ("bag", "sqlite3", None, "bag.db3"),
        ("bag", "sqlite3", "MESSAGE", ""),
        ("old.bag", "ros1", None, ""),
        ("old.bag", "ros1", "BZ2", ""),
        ("old.bag", "ros1", "LZ4", ""),
        ("folder.bag", "mcap", None, ""),
    ],
)
def test_a_lossless_bag_gives_the_rows_of_its_video(
    tmp_path, analyze, video, name, storage, compression, bare
):
    with Video(video) as frames:  # Logged late and unevenly, as a recorder does.
        entries = [("/cam", t, raw(image, padding=4), EPOCH_S + t * t) for t, image in frames]
    bag = write_bag(tmp_path / name, entries, storage, compression)
    expected = analyze(video)
    assert [row["face"] for row in expected[1]] == ["1"] * 7
    assert analyze(bag / bare) == expected


def test_a_folder_with_uri_marks_in_its_name_is_read(tmp_path, analyze):
    write_bag(tmp_path / "bag", [("/cam", 1, BLANK)], "sqlite3")
    status, rows, _ = analyze((tmp_path / "bag").rename(tmp_path / "tâche #2 100%41?"))
    assert (status, len(rows)) == (0, 1)


def test_bags_below_a_folder_are_each_read_once(tmp_path):
    root = tmp_path / "study"
    for name in ("a", "deep/b", "killed", ".hidden"):
        write_bag(root / name, [("/cam", 1, BLANK)])
    (root / "killed/metadata.yaml").unlink()
    (root / "metadata.yaml").write_text("title: not a bag")
    assert main(["analyze", str(root), "--out", str(tmp_path / "rows.csv")]) == 0
    expected = [str(root / name) for name in ("a", "deep/b", "killed/killed.mcap")]
    assert [row["source"] for row in rows_of(tmp_path / "rows.csv")] == expected


def test_a_bag_s_own_file_is_never_the_output(tmp_path):
    bag = write_bag(tmp_path / "bag", [("/cam", 1, BLANK)])
    assert main(["analyze", str(bag), "--out", str(bag / "bag.mcap"), "--overwrite"]) == 1
    assert (bag / "bag.mcap").read_bytes().startswith(b"\x89MCAP")


def test_a_driver_that_sets_no_stamps_gets_the_logged_times(tmp_path, analyze):
    bag = write_bag(tmp_path / "bag", [("/cam", 0, BLANK, EPOCH_S + t) for t in (0, 0.25)])
    assert [row["time"] for row in analyze(bag)[1]] == ["1700000000.000000", "1700000000.250000"]


def test_signals_in_the_bag_count_as_they_do_from_a_file(tmp_path, analyze):
    signals = body_messages(30, topics=["/biosignals/ecg"])
    values = np.concatenate([fields["values"] for _, _, (_, fields), _ in signals])
    table = np.column_stack([np.arange(len(values)) / 250, values])
    np.savetxt(tmp_path / "ecg.csv", table, delimiter=",", header="time,ecg", comments="")
    frames = [("/cam", second, BLANK) for second in range(30)]
    bag = write_bag(tmp_path / "bag", frames + signals)

    status, rows, _ = analyze(bag)
    from_file = analyze(bag, "--ecg", tmp_path / "ecg.csv", "--ecg-unit", "mV")[1]

    assert status == 0
    assert rows[-1]["arousal"]
    arousal = [[float(row["arousal"] or "nan") for row in each] for each in (rows, from_file)]
    np.testing.assert_allclose(*arousal, atol=1e-5)
    assert not any(row["arousal"] for row in analyze(bag, "--ecg-topic", "none")[1])


def test_a_ros1_bag_of_signals_alone_gives_a_row_a_second(tmp_path, analyze):
    status, rows, _ = analyze(write_bag(tmp_path / "a.bag", body_messages(30, EPOCH_S), "ros1"))
    assert status == 0
    assert [float(row["time"]) - EPOCH_S for row in rows] == list(range(1, 31))
    assert rows[-1]["arousal"]


def test_signals_on_another_clock_are_not_dropped_in_silence(tmp_path, analyze, caplog):
    frames = [("/cam", EPOCH_S + second, BLANK, second) for second in range(4)]
    analyze(write_bag(tmp_path / "bag", frames + body_messages(4)))
    assert "not on the camera's clock" in caplog.text


def test_depth_and_copies_are_passed_over_and_two_cameras_are_not(tmp_path, analyze):
    entries = [
        ("/left", 1, BLANK),
        ("/left/compressed", 2, compressed(cv2.imencode(".jpg", RGB)[1])),
        ("/depth", 3, raw(np.zeros((8, 8), np.uint16), "16UC1")),
        ("/sim/image", 4, BLANK),
    ]
    assert analyze(write_bag(tmp_path / "one", entries))[1][0]["time"] == "1.000000"
    two = write_bag(tmp_path / "two", [*entries, ("/right", 5, BLANK)])
    status, rows, [line] = analyze(two)
    assert (status, rows) == (1, [])
    assert line.endswith("--image-topic: '/left', '/right'")
    assert analyze(two, "--image-topic", "right")[1][0]["time"] == "5.000000"
    assert "has no image topic 'middle'" in analyze(two, "--image-topic", "middle")[2][0]


def test_a_bad_frame_costs_its_own_row_and_one_line(tmp_path, analyze):
    good = compressed(cv2.imencode(".jpg", RGB)[1])
    frames = [good, compressed(b"junk"), good, compressed(b"")]
    bag = write_bag(tmp_path / "bag", [("/cam", 1 + t, each) for t, each in enumerate(frames)])
    status, rows, [line] = analyze(bag)
    assert (status, [row["frame"] for row in rows]) == (1, ["0", "2"])
    assert f"{bag}: 2 of 4 messages on /cam are unusable" in line


@pytest.mark.parametrize(
    ("name", "topic", "size"),
    [
        ("ros1/spot_raw.bag", "/spot/camera/hand_color/image", 1),
        ("ros1/spot_compressed.bag", "/spot/camera/hand_color/image/compressed", 1),
        ("ros2/spot_converted_mcap", "/spot/camera/frontleft/image/compressed", 1),
        ("ros2/spot_converted_sqlite3", "/spot/camera/hand_mono/image", 1),
        ("ros2/images_sqlite3", "", 3),
    ],
)
def test_real_bags_are_read_and_show_no_face(shared, analyze, name, topic, size):
    status, rows, lines = analyze(shared / "formats/rosbag" / name, "--image-topic", topic)
    assert (status, [row["face"] for row in rows], lines) == (0, ["0"] * size, [])


@pytest.mark.parametrize("name", ["recorded_mcap", "recorded_sqlite3"])
def test_a_real_bag_without_images_lists_its_topics(shared, analyze, name):
    status, _, [line] = analyze(shared / "formats/rosbag/ros2" / name)
    assert status == 1
    assert "holds no camera images" in line
    assert "topic" in line.partition("it has")[2]


@pytest.mark.parametrize("kept", [0, 0.001, 0.5])
@pytest.mark.parametrize(
    "name",
    [
        "ros1/spot_compressed.bag",
        "ros2/spot_converted_mcap/spot_converted_mcap.mcap",
        "ros2/spot_converted_sqlite3/spot_converted_sqlite3.db3",
    ],
)
def test_a_bag_that_is_cut_short_is_one_line(shared, tmp_path, analyze, name, kept):
    whole = (shared / "formats/rosbag" / name).read_bytes()
    path = tmp_path / name.rpartition("/")[2]
    path.write_bytes(whole[: int(kept * len(whole))])
    status, rows, [line] = analyze(path)
    assert (status, rows) == (1, [])
    assert f"{path}: not a bag, or a damaged one" in line


def test_damage_in_the_middle_keeps_the_rows_before_it(tmp_path, analyze):
    large = raw(np.zeros((600, 600, 3), np.uint8))  # A chunk each.
    bag = write_bag(tmp_path / "bag", [("/cam", 1 + t, large) for t in range(5)], "mcap", "STORAGE")
    whole, zstd = (bag / "bag.mcap").read_bytes(), b"\x28\xb5\x2f\xfd"
    (bag / "bag.mcap").write_bytes(b"\0\0\0\0".join(whole.rsplit(zstd, 1)))
    status, rows, [line] = analyze(bag)
    assert (status, len(rows)) == (1, 4)
    assert "damaged" in line


def test_a_bag_with_fewer_messages_than_its_metadata_counts_is_reported(tmp_path, analyze):
    short = write_bag(tmp_path / "a/bag", [("/cam", 1, BLANK)])
    long = write_bag(tmp_path / "b/bag", [("/cam", 1, BLANK), ("/cam", 2, BLANK)])
    shutil.copy(long / "metadata.yaml", short)
    assert "cut short after 1 of 2 messages" in analyze(short)[2][0]


def test_a_model_of_another_tracker_reads_bodies_and_refuses_frames(tmp_path, shared, analyze):
    observer, model = model_file.load(), tmp_path / "m.npz"
    model_file.save(replace(observer, face=replace(observer.face, source="OpenFace")), model)
    np.savetxt(tmp_path / "e.csv", ecg(30), header="ecg_mV", comments="")
    signals = ["--ecg", tmp_path / "e.csv", "--ecg-rate", 250]

    for inputs in (signals, [write_bag(tmp_path / "body", body_messages(30))]):
        status, rows, _ = analyze(*inputs, "--model", model)
        assert (status, rows) == (0, analyze(*inputs)[1])
        assert rows[-1]["arousal"]
    camera = write_bag(tmp_path / "camera", [("/cam", 1, BLANK)])
    for frames in (camera, shared / "faces/grid/bbaf2n.mp4"):
        status, rows, [complaint] = analyze(frames, "--model", model)
        assert (status, rows) == (1, [])
        assert "learnt from OpenFace" in complaint
