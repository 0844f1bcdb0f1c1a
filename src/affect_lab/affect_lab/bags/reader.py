"""MCAP, SQLite and ROS 1 bags as one stream of ROS 2 messages."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from rosbags import rosbag1, rosbag2
from rosbags.serde import SerdeError

from affect_lab.bags import SUFFIXES
from affect_lab.bags.messages import NANOSECONDS, stamp_ns, typestore, with_stamp

_UNFINISHED = ("end magic", "not indexed")


@dataclass(frozen=True, slots=True)
class Message:
    """One message with a header, in CDR. `logged_ns` is when the bag's recorder got it."""

    topic: str
    kind: str
    logged_ns: int
    data: bytes

    @property
    def stamp_s(self) -> float:
        return stamp_ns(self.data) / NANOSECONDS

    def fields(self) -> Any:
        try:
            return typestore().deserialize_cdr(self.data, self.kind)
        except SerdeError as error:
            raise ValueError(f"not a whole {self.kind}") from error


class Bag:
    """A folder or a bare file. Opening checks it, and every error names it.

    Attributes:
        kinds: The type of each topic that has any messages.
        counts: How many messages each has.
        start_ns, end_ns: When the first and the last were logged.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        source = _source(path)
        self._ros1 = source.suffix == ".bag" and source.is_file()
        with self._one_line():
            self._reader = (rosbag1.Reader if self._ros1 else rosbag2.Reader)(_UriSafe(source))
            self._reader.open()
        self._connections = [each for each in self._reader.connections if each.msgcount]
        self.kinds = {each.topic: each.msgtype for each in self._connections}
        self.counts: Counter[str] = Counter()
        for each in self._connections:
            self.counts[each.topic] += each.msgcount
        self.start_ns, self.end_ns = self._reader.start_time, self._reader.end_time - 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._reader.close()

    def messages(self, topics: Collection[str], from_ns: int | None = None) -> Iterator[Message]:
        """In the order logged. A topic whose driver left its stamps at 0 gets the logged times."""
        unstamped = {topic for topic in topics if self._is_unstamped(topic)}
        count = 0
        for each in self._read(topics, from_ns):
            count += 1
            if each.topic in unstamped:
                data = with_stamp(each.data, each.logged_ns)
                each = Message(each.topic, each.kind, each.logged_ns, data)
            yield each
        if from_ns is None and count < (total := sum(self.counts[topic] for topic in topics)):
            raise ValueError(f"{self.path}: cut short after {count} of {total} messages")

    def _is_unstamped(self, topic: str) -> bool:
        # One stamp of 0 may be true: a corpus's clock starts there.
        return not any(each.stamp_s for each in islice(self._read([topic], None), 2))

    def _read(self, topics: Collection[str], from_ns: int | None) -> Iterator[Message]:
        wanted = [each for each in self._connections if each.topic in topics]
        with self._one_line():
            for source, logged_ns, data in self._reader.messages(wanted, from_ns) if wanted else ():
                if self._ros1:
                    data = bytes(typestore().ros1_to_cdr(data, source.msgtype))
                if len(data) < 12:
                    raise ValueError(f"a message on {source.topic} has no header")
                yield Message(source.topic, source.msgtype, logged_ns, data)

    @contextmanager
    def _one_line(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ValueError(f"{self.path}: {error.strerror or error}") from error
        except Exception as error:  # Damage surfaces as any error of five parsers and codecs.
            cause = " ".join(str(error).split())[:200] or type(error).__name__
            if any(sign in cause for sign in _UNFINISHED):
                mend = "rosbag reindex" if self._ros1 else "mcap recover"
                cause = f"it was cut short or never closed; `{mend}` may mend it"
            raise ValueError(f"{self.path}: not a bag, or a damaged one ({cause})") from error


def _source(path: Path) -> Path:
    """What to open. A recorder that was killed leaves a folder without its metadata."""
    if not path.exists():
        raise ValueError(f"{path}: no such file or folder")
    if not path.is_dir() or (path / "metadata.yaml").exists():
        return path
    files = [file for file in path.iterdir() if file.suffix in SUFFIXES]
    if len(files) != 1:
        raise ValueError(f"{path}: has no metadata.yaml; name one bag's folder or file")
    return files[0]


class _UriSafe(Path):
    """rosbags formats a path into an SQLite URI, where #, ? and % would mean something else."""

    def __format__(self, _: str) -> str:
        return quote(bytes(self))
