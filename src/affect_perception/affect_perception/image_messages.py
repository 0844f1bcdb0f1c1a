"""ROS image messages, from rclpy or a bag, as RGB arrays."""

import io
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
from rosbags.image import ImageError, image_to_cvimage
from rosbags.image.image import to_cvtype

from affect_core.types import Image
from affect_perception.pictures import check_size, read_picture

_OPENCV_NAMES = {"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8"}  # cv_bridge's "passthrough".


def decode(message: Any) -> Image:
    """An `Image` or `CompressedImage` as (height, width, 3) uint8."""
    data = np.frombuffer(message.data, np.uint8)
    if hasattr(message, "format"):
        return read_picture(io.BytesIO(data))
    height, width, step = message.height, message.width, message.step
    encoding = _OPENCV_NAMES.get(message.encoding, message.encoding)
    check_size(width, height)
    size = f"{width}×{height}"
    if encoding in ("nv12", "nv21"):  # Half as many rows of colour follow the grey ones.
        height += height // 2
    try:
        _, _, kind, channels = to_cvtype(encoding)
        row = width * channels * np.dtype(kind).itemsize
        if step < row or len(data) != step * height:
            raise ValueError(
                f"{len(data)} bytes in rows of {step} are not a {size} {encoding} image"
            )
        # rosbags-image ignores `step`, so padded rows are cut first.
        tight = np.ascontiguousarray(data.reshape(height, step)[:, :row])
        header = {"height": height, "width": width, "is_bigendian": bool(message.is_bigendian)}
        unpadded: Any = SimpleNamespace(data=tight, encoding=encoding, **header)
        return image_to_cvimage(unpadded, "rgb8")
    except (ImageError, cv2.error) as error:
        raise ValueError(f"cannot read a {size} image encoded as {encoding!r}") from error
