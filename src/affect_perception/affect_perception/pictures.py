"""Still pictures as RGB arrays, the way a viewer would show them."""

import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
import PIL.Image
import PIL.ImageOps

from affect_core.types import Image

MOST_PIXELS, LONGEST_SIDE = 120_000_000, 32_000  # The side is OpenCV's limit for a warp.
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "PPM", "AVIF")


def check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MOST_PIXELS or max(width, height) > LONGEST_SIDE:
        raise ValueError(
            f"{width}×{height} pixels is outside the limits: 1 to {MOST_PIXELS // 10**6} million "
            f"pixels, and {LONGEST_SIDE} a side"
        )


def read_picture(source: Path | BinaryIO) -> Image:
    """Upright by its EXIF tag, in 8 bits, and over white where it is transparent."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(source, formats=FORMATS) as file,
        ):
            check_size(*file.size)
            picture = PIL.ImageOps.exif_transpose(file)
    except PIL.UnidentifiedImageError as error:
        raise ValueError("not a picture, or a damaged one") from error
    except (PIL.Image.DecompressionBombError, OSError, SyntaxError) as error:
        raise ValueError(getattr(error, "strerror", None) or str(error)) from error
    if picture.mode.startswith(("I", "F")):  # Cameras fill any part of the range.
        deep = np.asarray(picture, np.float32).clip(0)
        picture = PIL.Image.fromarray((deep * (255 / (deep.max() or 1))).astype(np.uint8))
    if picture.has_transparency_data:
        white = PIL.Image.new("RGBA", picture.size, "white")
        picture = PIL.Image.alpha_composite(white, picture.convert("RGBA"))
    return np.asarray(picture.convert("RGB"))
