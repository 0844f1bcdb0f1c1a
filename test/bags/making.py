"""Bags written with rosbags alone, so that reading is not tested against our own writer."""

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from affect_lab.bags.messages import typestore
from body.synthetic import ecg, eda

EPOCH_S = 1_700_000_000
ROS2, ROS1 = typestore(), get_typestore(Stores.ROS1_NOETIC)
SAMPLES = "std_msgs/Header header\nfloat64 rate\nstring unit\nfloat32[] values"
ROS1.register(get_types_from_msg(SAMPLES, "affect_msgs/msg/Samples"))


def raw(pixels, encoding="rgb8", padding=0, height=None):
    rows = np.frombuffer(pixels.tobytes(), np.uint8).reshape(len(pixels), -1)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=171)
    return "sensor_msgs/msg/Image", {
        "height": height or len(pixels),
        "width": pixels.shape[1],
        "encoding": encoding,
        "is_bigendian": int(pixels.dtype.byteorder == ">"),
        "step": rows.shape[1],
        "data": rows.ravel(),
    }


def compressed(data, about="jpeg"):
    data = np.frombuffer(bytes(data), np.uint8)
    return "sensor_msgs/msg/CompressedImage", {"format": about, "data": data}


def body_messages(seconds, start_s=0, topics=("/ecg", "/eda")):
    """Half a second in each, logged just before that half second ends."""
    found = []
    for topic, values, rate in zip(topics, (ecg(seconds), eda(seconds)), (250, 40), strict=False):
        for half, part in enumerate(values.astype(np.float32).reshape(2 * seconds, -1)):
            message = "affect_msgs/msg/Samples", {"rate": float(rate), "unit": "", "values": part}
            found.append((topic, start_s + half / 2, message, start_s + half / 2 + 0.499))
    return found


def write_bag(path, entries, storage="mcap", compression=None):
    """Each entry is a topic, a stamp, a message, and perhaps when it was logged."""
    store, ros1 = (ROS1, True) if storage == "ros1" else (ROS2, False)
    if ros1:
        writer = rosbag1.Writer(path)
        if compression:
            writer.set_compression(writer.CompressionFormat[compression])
    else:
        plugin = rosbag2.StoragePlugin[storage.upper()]
        writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
        mode = rosbag2.CompressionMode[compression or "NONE"]
        writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)
    connections = {}
    timed = [(*entry, entry[1])[:4] for entry in entries]
    with writer:
        for topic, stamp_s, (kind, fields), logged_s in sorted(timed, key=lambda each: each[3]):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            stamp = store.types["builtin_interfaces/msg/Time"](*divmod(_ns(stamp_s), 10**9))
            header = store.types["std_msgs/msg/Header"](*[7] * ros1, stamp, "camera")
            serialize = store.serialize_ros1 if ros1 else store.serialize_cdr
            data = serialize(store.types[kind](header=header, **fields), kind)
            writer.write(connections[topic], _ns(logged_s), data)
    return path


def _ns(time_s):
    return int(time_s) * 10**9 + round(time_s % 1 * 1e9)
