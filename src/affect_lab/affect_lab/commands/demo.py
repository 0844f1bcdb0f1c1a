"""`affect demo`: the whole loop on the simulator."""

import argparse
import os
import sys


def run(args: argparse.Namespace) -> int:
    """Through the ROS graph in the private network of `./run`, and otherwise in one process."""
    network = os.environ.get("AFFECT_NETWORK")
    if network in ("private", "open"):
        return _run_graph(args)
    if network:
        print(
            "This system allows no private network, and YARP would listen on every address, so the "
            "demo runs in one process. AFFECT_NETWORK=open runs the ROS graph all the same.",
            file=sys.stderr,
        )
    from affect_lab.demo import in_process
    from affect_lab.demo.show import Options

    options = Options(args.video, args.camera, args.out, args.overwrite, args.headless)
    in_process.run(options, args.model, args.preset)
    return 0


def _run_graph(args: argparse.Namespace) -> int:
    from affect_lab.launching.private import run_privately

    if args.model:  # Or two nodes would each say what is wrong with it.
        from affect_lab.pipeline import Pipeline

        Pipeline(args.model, args.preset)
    names = ("video", "camera", "out", "overwrite", "headless", "model", "preset")
    given = {name: str(value) for name in names if (value := getattr(args, name)) is not None}
    return run_privately("demo", given)
