"""Commands that read recordings, or generate them."""

from pathlib import Path
from typing import Any

from affect_lab.arguments.bags import add_topic_options
from affect_lab.arguments.common import add_command, add_model_options, natural
from affect_lab.signals.options import add_signal_options, add_text_options


def add_commands(commands: Any) -> None:
    sub = add_command(
        commands, "analyze", "estimate affect in videos, images, bags and folders", "FILE.csv"
    )
    sub.add_argument("inputs", nargs="*", type=Path, metavar="INPUT")
    sub.add_argument(
        "--ecg", type=Path, metavar="FILE", help="ECG, RR or pulse; starts with the video"
    )
    sub.add_argument(
        "--eda", type=Path, metavar="FILE", help="skin conductance; starts with the video"
    )
    add_model_options(sub)
    add_topic_options(sub)
    add_signal_options(sub)

    sub = add_command(commands, "body", "turn a device's export into RR and phasic EDA", "FILE.csv")
    sub.add_argument("file", type=Path)
    sub.add_argument("--beats", type=Path, metavar="FILE.csv", help="also write the beat times")
    add_signal_options(sub)

    sub = add_command(
        commands, "generate", "turn valence and arousal into a face, RR and EDA", "DIR"
    )
    sub.add_argument("trajectory", type=Path, help="a CSV file of time, valence and arousal")
    sub.add_argument("--seed", type=natural, default=0, help="of the samples (default: 0)")
    add_model_options(sub)
    add_text_options(sub)
