"""Labelled corpora behind one interface.

    corpus = open_corpus(path)  # Finds the layout, and lists every fault at once.
    sessions = measure(corpus.recordings)  # Tracks faces and senses bodies, through a cache.

A `Recording` is what lies on disk: frames on their true times, raw signals and ratings. A
`Session` is what perception made of it. `learning.observer.train` learns an observer from
sessions, and `learning.running.observe` runs one over a session.
"""

from affect_lab.corpora.layouts import open_corpus
from affect_lab.corpora.measuring import measure
from affect_lab.corpora.recording import Corpus, Ratings, Recording
from affect_lab.corpora.session import Faces, Session

__all__ = ["Corpus", "Faces", "Ratings", "Recording", "Session", "measure", "open_corpus"]
