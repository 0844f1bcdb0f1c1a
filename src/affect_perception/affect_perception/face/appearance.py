"""Our small net on the aligned grey face. It sees the wrinkles and tension that the mesh misses."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from affect_core.types import Array, Image
from affect_perception.face import litert
from affect_perception.face.box import Box, levelling_angle
from affect_perception.face.mesh import EYE_CORNERS

SIZE = 48
CONTRAST_FLOOR = 4.0  # Grey levels, so that a flat patch is not blown up into noise.
STRIDES = (2, 2, 1, 2, 1, 2)
FORMAT_VERSION = 1

_ANCHORS = np.array([33, 133, 362, 263, 168, 6, 2, 10, 234, 454])  # No expression moves them.


def face_box(points: Array) -> Box:
    """The net's view of a face: level, and placed by rigid landmarks as FER2013 frames it."""
    anchors = points[_ANCHORS].tolist()
    x, y, _ = centroid = [sum(axis) / len(anchors) for axis in zip(*anchors, strict=True)]
    side = 2.52 * math.hypot(*(math.dist(each, centroid) for each in anchors)) / len(anchors) ** 0.5
    angle = levelling_angle(points[EYE_CORNERS[0]], points[EYE_CORNERS[1]])
    drop = (0.5 - 0.31) * side  # The centroid sits 31% of the way down.
    return Box(x - drop * math.sin(angle), y + drop * math.cos(angle), side, angle)


def grey_crop(image: Image, points: Array, margin: int = 0) -> Image:
    """The aligned face, `SIZE` pixels square plus `margin` on every side."""
    box, size = face_box(points), SIZE + 2 * margin
    return grey_view(image, Box(box.x, box.y, box.side * size / SIZE, box.angle), size)


def grey_view(image: Image, box: Box, size: int = SIZE) -> Image:
    part, moved = box.within(image)
    return moved.sample(cv2.cvtColor(part, cv2.COLOR_RGB2GRAY), size, smooth=True)


class AppearanceNet:
    """Maps a grey crop to shares of `EXPRESSIONS`.

    Its file holds `version`, and `kernel<i>` (out, height, width, in) and `bias<i>` for each
    convolution: 3×3 with ReLU at `STRIDES`, then one over the whole map that gives the logits.
    """

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            if stored["version"] != FORMAT_VERSION:
                raise ValueError(f"{path}: format {stored['version']}, not {FORMAT_VERSION}")
            layers = [(stored[f"kernel{i}"], stored[f"bias{i}"]) for i in range(len(STRIDES) + 1)]
        self._graph = litert.Graph(_as_graph(layers))

    def __call__(self, crop: Image) -> Array:
        mean, sd = cv2.meanStdDev(crop)
        pixels = (crop - np.float32(mean.item())) / np.float32(sd.item() + CONTRAST_FLOOR)
        logits = self._graph(pixels[..., None])[0].ravel()
        odds = np.exp(logits - logits.max())
        return odds / odds.sum()


def _as_graph(layers: Sequence[tuple[Array, Array]]) -> bytes:
    """The net as a LiteRT graph, which runs it several times faster than NumPy does."""
    buffers, tensors, operators = [schema.BufferT()], [], []

    def tensor(shape: Sequence[int], values: Any = None) -> int:
        if values is not None:
            buffers.append(schema.BufferT(data=values.astype(np.float32).ravel().view(np.uint8)))
        buffer = 0 if values is None else len(buffers) - 1
        tensors.append(schema.TensorT(shape=list(shape), buffer=buffer))
        return len(tensors) - 1

    side = SIZE
    latest = first = tensor([1, side, side, 1])
    for (kernel, bias), stride in zip(layers, (*STRIDES, 0), strict=True):
        options = schema.Conv2DOptionsT(strideW=stride or 1, strideH=stride or 1)
        if stride:
            options.fusedActivationFunction = schema.ActivationFunctionType.RELU
        else:
            options.padding = schema.Padding.VALID
        side = side // stride if stride else 1
        inputs = [latest, tensor(kernel.shape, kernel), tensor(bias.shape, bias)]
        latest = tensor([1, side, side, len(bias)])
        operators.append(
            schema.OperatorT(
                inputs=inputs,
                outputs=[latest],
                builtinOptionsType=schema.BuiltinOptions.Conv2DOptions,
                builtinOptions=options,
            )
        )
    convolution = schema.BuiltinOperator.CONV_2D
    code = schema.OperatorCodeT(deprecatedBuiltinCode=convolution, builtinCode=convolution)
    graph = schema.SubGraphT(tensors=tensors, inputs=[first], outputs=[latest], operators=operators)
    return litert.pack(
        schema.ModelT(version=3, operatorCodes=[code], subgraphs=[graph], buffers=buffers)
    )
