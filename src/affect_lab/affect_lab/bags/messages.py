"""Messages as the CDR bytes that both a bag and a publisher take."""

import struct
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from affect_core.types import Image
from affect_lab.bags import JPEG_QUALITY
from affect_perception.body.chunks import Chunk

RAW_IMAGE, COMPRESSED_IMAGE = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
SAMPLES, RATING = "affect_msgs/msg/Samples", "affect_msgs/msg/Rating"
NANOSECONDS = 10**9


@cache
def typestore() -> Typestore:
    """Jazzy's types and ours. A bag's own definitions are not needed, and Humble stores none."""
    store = get_typestore(Stores.ROS2_JAZZY)
    types: dict[str, Any] = {}
    for file in Path(__file__).with_name("msg").glob("*.msg"):  # A link to affect_msgs' own.
        types |= get_types_from_msg(file.read_text("utf-8"), f"affect_msgs/msg/{file.stem}")
    store.register(types)
    return store


def stamp_ns(data: bytes) -> int:
    """The stamp of a message that begins with a header."""
    whole, part = _stamp_layout(data).unpack_from(data, 4)
    return whole * NANOSECONDS + part


def with_stamp(data: bytes, time_ns: int) -> bytes:
    return data[:4] + _stamp_layout(data).pack(*divmod(time_ns, NANOSECONDS)) + data[12:]


def _stamp_layout(data: bytes) -> struct.Struct:
    return struct.Struct("<iI" if data[1] else ">iI")


def image_data(time_s: float, image: Image, form: str, quality: int = JPEG_QUALITY) -> bytes:
    """An RGB frame as an `Image` if `form` is "raw", or a "jpeg" or "png" `CompressedImage`."""
    header = _header(time_s, "camera_optical_frame")
    if form == "raw":
        height, width, _ = image.shape
        layout = {"height": height, "width": width, "step": 3 * width, "is_bigendian": 0}
        return _data(RAW_IMAGE, header=header, encoding="rgb8", data=image.ravel(), **layout)
    options = [cv2.IMWRITE_JPEG_QUALITY, quality] if form == "jpeg" else []
    _, packed = cv2.imencode(f".{form}", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), options)
    about = f"bgr8; {form} compressed bgr8"  # As image_transport words it.
    return _data(COMPRESSED_IMAGE, header=header, format=about, data=packed.ravel())


def samples_data(chunk: Chunk) -> bytes:
    header, values = _header(chunk.start_s), np.ascontiguousarray(chunk.values, np.float32)
    return _data(SAMPLES, header=header, rate=chunk.rate_hz, unit=chunk.unit, values=values)


def rating_data(time_s: float, valence: float, arousal: float) -> bytes:
    return _data(RATING, header=_header(time_s), valence=valence, arousal=arousal)


def _header(time_s: float, frame_id: str = "") -> SimpleNamespace:
    whole, part = divmod(round(time_s * NANOSECONDS), NANOSECONDS)
    return SimpleNamespace(stamp=SimpleNamespace(sec=whole, nanosec=part), frame_id=frame_id)


def _data(kind: str, **fields: Any) -> bytes:
    return bytes(typestore().serialize_cdr(SimpleNamespace(**fields), kind))
