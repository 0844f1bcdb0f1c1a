"""`affect replay`: a bag through the graph and the simulator."""

import argparse
import os

from affect_lab.bags import Wanted
from affect_lab.bags.playback import Playback
from affect_lab.bags.reader import Bag
from affect_lab.bags.writer import check_free
from affect_lab.commands import launch


def run(args: argparse.Namespace) -> int:
    """In the private network of `./run`, and otherwise in the user's own ROS."""
    if args.record_images and not args.record:
        raise ValueError("--record-images goes with --record")
    if args.record:
        check_free(args.record, overwrite=False)
    with Bag(args.bag) as bag:
        playback = Playback(bag, Wanted.from_options(args), args.start, args.end)
    names = ("bag", "rate", "loop", "start", "end", "record", "record_images", "model", "preset")
    topics = ("image_topic", "ecg_topic", "eda_topic")
    given = {name: getattr(args, name) for name in (*names, *topics) if getattr(args, name)}
    given |= {
        "compressed": playback.compressed,
        "body": not {"ecg", "eda"}.isdisjoint(playback.roles.values()),
        "window": not args.headless,
    }
    settings = {name: _text(value) for name, value in given.items()}
    network = os.environ.get("AFFECT_NETWORK")
    if not network:
        pairs = [f"{name}:={value}" for name, value in settings.items()]
        return launch.run(argparse.Namespace(name="replay", settings=pairs))
    if network not in ("private", "open"):
        raise OSError(
            "this system allows no private network, and YARP would listen on every address; "
            "AFFECT_NETWORK=open replays all the same, and `analyze` needs no network"
        )
    from affect_lab.launching.private import run_privately

    return run_privately("replay", settings)


def _text(value: object) -> str:
    return f"{value:.9f}" if isinstance(value, float) else str(value)  # YAML takes 1e-05 for text.
