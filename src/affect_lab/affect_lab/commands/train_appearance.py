"""`affect train-appearance`: rebuild perception's appearance net."""

import argparse
from importlib.util import find_spec

import numpy as np

from affect_lab.corpora import ferplus
from affect_lab.output import new_file

WIDTH, MARGIN = 32, 6


def run(args: argparse.Namespace) -> int:
    if not find_spec("torch"):
        raise OSError("this needs PyTorch: install the `train` extra, or use ./run")
    if not args.epochs:
        raise ValueError("--epochs must be at least 1")
    from affect_lab.learning import appearance_net

    with new_file(args.out, args.overwrite) as partial, partial.open("wb") as file:
        faces = ferplus.read(args.corpus, "train")
        faces = faces[~faces.held_out]
        net = appearance_net.train(
            faces.crops(MARGIN), faces.shares, epochs=args.epochs, width=WIDTH
        )
        np.savez_compressed(file, **appearance_net.export(net))
    return 0
