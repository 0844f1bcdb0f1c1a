"""`affect train-basis`: rebuild perception's face basis."""

import argparse
import zipfile

from affect_core.types import EXPRESSIONS
from affect_lab.corpora import ferplus
from affect_lab.learning import face_basis
from affect_lab.output import new_file


def run(args: argparse.Namespace) -> int:
    with new_file(args.out, args.overwrite) as partial:
        faces = ferplus.read(args.corpus, "train")
        resting = faces.points[faces.shares[:, EXPRESSIONS.index("neutral")] >= 0.8]
        try:
            face_basis.build(resting, args.ict).save(partial)
        except (KeyError, zipfile.BadZipFile) as error:
            raise ValueError(f"{args.ict}: not ICT-FaceKit's shapes ({error})") from error
    return 0
