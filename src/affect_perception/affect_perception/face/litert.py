"""Run LiteRT graphs, and cut one in two around operators that LiteRT lacks."""

import copy
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from affect_core.types import Array, Image


class Graph:
    """A graph on one thread. Outputs come in the graph's own order.

    Inputs are converted straight into its memory, and outputs are views of it: fresh arrays of
    this size cost more in page faults than some of the nets do. Drop them before the next call.
    """

    def __init__(self, content: bytes, input_scale: float = 1.0) -> None:
        with _silenced_stderr():
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        self._scale = np.float32(input_scale)
        self._inputs, self._outputs = (
            [self._interpreter.tensor(each["index"]) for each in details]
            for details in (
                self._interpreter.get_input_details(),
                self._interpreter.get_output_details(),
            )
        )

    def __call__(self, *inputs: Image) -> list[Array]:
        for view, value in zip(self._inputs, inputs, strict=True):
            np.multiply(value, self._scale, out=view()[0])
        self._interpreter.invoke()
        return [view()[0] for view in self._outputs]


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    """LiteRT announces its delegate from C++, and has no switch for that. Errors still raise."""
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)


def parse(content: bytes) -> Any:
    """A graph file as objects that can be edited."""
    return schema.ModelT.InitFromPackedBuf(content, 0)


def pack(model: Any) -> bytes:
    builder = flatbuffers.Builder(1 << 22)
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def cut(model: Any, inputs: Sequence[int], outputs: Sequence[int]) -> bytes:
    """The part of a model that computes the tensors `outputs` from the tensors `inputs`."""
    part, graph = copy.copy(model), copy.copy(model.subgraphs[0])
    needed, kept = set(outputs), []
    for operator in reversed(graph.operators):
        if needed.difference(inputs).intersection(operator.outputs):
            kept.append(operator)
            needed.update(operator.inputs)
    graph.operators, graph.inputs, graph.outputs = kept[::-1], list(inputs), list(outputs)
    part.subgraphs = [graph]
    return pack(part)
