"""`affect experiment`: one of the papers' experiments, as tables and a page."""

import argparse

from matplotlib.figure import Figure

from affect_core import model_file
from affect_lab.evaluation.report import table_text
from affect_lab.experiments import (
    annotation,
    generation,
    latent_maps,
    motor_space,
    observation,
    parts,
    sources,
    synthetic,
)
from affect_lab.experiments.sessions import Setup
from affect_lab.experiments.tally import Tally
from affect_lab.output import new_file
from affect_lab.workers import use_one_thread

RATED = {
    "generation": (generation.TITLE, generation.run),
    "observation": (observation.TITLE, observation.run),
    "annotation": (annotation.TITLE, annotation.run),
    "latent-maps": (latent_maps.TITLE, latent_maps.run),
}
OBSERVERS = 8  # One against all grows with the square of this.
SYNTHETIC_FACES = (
    "This corpus has no video, so every face here is synthetic: the packaged observer generated it "
    "from the real ratings. Scores that involve a face test the method, and say nothing of real "
    "faces. The ratings and the recorded body signals are the corpus's own."
)


def run(args: argparse.Namespace) -> int:
    use_one_thread()
    with new_file(args.out / "report.html", args.overwrite) as page:
        title, data, found = _on_ratings(args) if args.name in RATED else _on_clips(args)
        if SYNTHETIC_FACES in data:  # A figure may be shown without its page.
            for figure in (part for part in found if isinstance(part, Figure)):
                figure.suptitle(f"{figure.get_suptitle()}; synthetic faces", parse_math=False)
        parts.write_tables(args.out, found, args.overwrite)
        parts.write_page(page, title, data, found)
    first = next(part for part in found if isinstance(part, Tally))
    print(*data, table_text(first.shown()), f"Wrote {args.out / 'report.html'}", sep="\n")
    return 0


def _on_ratings(args: argparse.Namespace) -> tuple[str, list[str], list[parts.Part]]:
    if len(args.corpora) > 1:
        raise ValueError(f"{args.name} takes one corpus; only motor-space takes several")
    if args.model:
        raise ValueError(f"{args.name} trains its own models; only motor-space takes --model")
    people = OBSERVERS if args.people is None and args.name == "observation" else args.people
    sessions = sources.rated_sessions(args.corpora[0], people or 0, args.seed, args)
    setup = Setup(sessions, args.preset or "default", args.seed, args.lag)
    data = [
        f"{sources.describe(args.corpora, len(setup.people), args.seed)} Preset: {setup.preset}."
    ]
    if args.name != "annotation" and not any(each.has("face") for each in sessions):
        setup = synthetic.add_faces(setup)
        data.append(SYNTHETIC_FACES)
    title, experiment = RATED[args.name]
    return title, data, experiment(setup)


def _on_clips(args: argparse.Namespace) -> tuple[str, list[str], list[parts.Part]]:
    if args.lag is not None:
        raise ValueError("motor-space uses no ratings, so it takes no --lag")
    observer = model_file.load(args.model, args.preset)
    if not observer.face:
        raise ValueError(f"{args.model}: has no face branch to give the top-down term")
    clips = sources.clips(args.corpora, args.people or 0, args.seed, args)
    data = sources.describe(args.corpora, len({clip.person for clip in clips}), args.seed)
    return motor_space.TITLE, [data], motor_space.run(clips, observer, args.seed)
