import io
from types import SimpleNamespace

import cv2
import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from affect_perception.image_messages import decode
from affect_perception.pictures import read_picture

RGB = np.zeros((8, 12, 3), np.uint8) + np.uint8([200, 90, 40])


def message(pixels, encoding, padding=0):
    rows = np.pad(
        pixels.reshape(len(pixels), -1).view(np.uint8), ((0, 0), (0, padding)), constant_values=255
    )
    size = {"height": 8, "width": 12, "step": rows.shape[1]}
    return SimpleNamespace(encoding=encoding, is_bigendian=0, data=rows.tobytes(), **size)


@pytest.mark.parametrize("padding", [0, 4])
@pytest.mark.parametrize(
    ("encoding", "code"),
    [
        ("bgr8", cv2.COLOR_RGB2BGR),
        ("rgba8", cv2.COLOR_RGB2RGBA),
        ("bgra8", cv2.COLOR_RGB2BGRA),
        ("yuyv", cv2.COLOR_RGB2YUV_YUYV),
        ("yuv422_yuy2", cv2.COLOR_RGB2YUV_YUYV),
        ("uyvy", cv2.COLOR_RGB2YUV_UYVY),
        ("yuv422", cv2.COLOR_RGB2YUV_UYVY),
    ],
)
def test_each_encoding_gives_the_same_colours(encoding, code, padding):
    assert_allclose(decode(message(cv2.cvtColor(RGB, code), encoding, padding)), RGB, atol=3)


def test_grey_and_compressed_messages():
    assert_array_equal(decode(message(RGB[..., 0].copy(), "mono8", 3)), RGB[..., [0, 0, 0]])
    png = cv2.imencode(".png", RGB[..., ::-1])[1].tobytes()
    assert_array_equal(decode(SimpleNamespace(format="not what it is", data=png)), RGB)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (message(RGB, "h264"), "encoded as 'h264'"),
        (message(RGB[:7], "rgb8"), "252 bytes"),
        (message(np.zeros((8, 12), np.float32), "32FC1"), "encoded as '32FC1'"),
        (SimpleNamespace(format="jpeg", data=b"junk"), "not a picture"),
    ],
)
def test_a_bad_message_is_named(bad, cause):
    with pytest.raises(ValueError, match=cause):
        decode(bad)


def saved(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return io.BytesIO(file.getvalue())


def test_pictures_are_read_as_a_viewer_shows_them():
    ramp = np.linspace(0, 1, 96).reshape(8, 12)
    exif = PIL.Image.Exif()
    exif[0x0112] = 6

    assert read_picture(saved(PIL.Image.fromarray(RGB), "JPEG", exif=exif)).shape == (12, 8, 3)
    deep = read_picture(saved(PIL.Image.fromarray((4095 * ramp).astype(np.uint16))))
    assert_allclose(deep[..., 1], 255 * ramp, atol=1.1)
    assert (read_picture(saved(PIL.Image.new("RGBA", (4, 4), (9, 9, 9, 0)))) == 255).all()


def test_a_vast_picture_is_refused_before_it_is_decoded():
    with pytest.raises(ValueError, match="13000×13000 pixels is outside the limits"):
        read_picture(saved(PIL.Image.new("1", (13000, 13000))))
