"""Beat detection and the speed of sensing, beside NeuroKit2."""

import time
from pathlib import Path
from typing import Any

import neurokit2 as nk
import numpy as np
import wfdb
from wfdb.processing import compare_annotations

from affect_core.types import Array
from affect_lab.signals.options import signal_options
from affect_lab.signals.read import Signal, read_signals
from affect_lab.signals.sense import sense

BEAT_SYMBOLS = list("NLRBAaJSVrFejnE/fQ?")
TOLERANCE_S = 0.15


def measure(data: Path) -> list[dict[str, Any]]:
    """One row for beat F1 on the records in `body/mitdb`, and one for speed on a CASE session."""
    records = sorted((data / "body/mitdb").glob("*.hea"))
    if not records:
        raise ValueError(f"{data / 'body/mitdb'}: no WFDB records")
    ours, peer = [], []
    for header in records:
        [ecg] = read_signals(header, signal_options())
        ours.append(beat_counts(header, np.array(sense([ecg])[1]), ecg.rate_hz))
        peer.append(beat_counts(header, neurokit_beats(ecg), ecg.rate_hz))
    ours_s, peer_s = _cpu_seconds(data / "body/case/raw_100hz/sub_1.csv.gz")
    return [
        {
            "name": "Beat F1, MIT-BIH pooled (peer: NeuroKit2, offline)",
            "ours": round(f1(ours), 4),
            "peer": round(f1(peer), 4),
            "target": 0.98,
            "met": f1(ours) >= 0.98,
        },
        {
            "name": "CPU seconds to sense 17 min of ECG and EDA (peer: NeuroKit2)",
            "ours": round(ours_s, 3),
            "peer": round(peer_s, 3),
            "target": round(peer_s / 2, 3),
            "met": ours_s <= peer_s / 2,
        },
    ]


def beat_counts(header: Path, beats_s: Array, rate_hz: float) -> tuple[int, int]:
    """Hits and errors against the cardiologists' marks, leaving out ventricular flutter."""
    marks = wfdb.read_annotations(header.with_suffix(".atr"))
    at, symbols = np.array(marks.sample_indices), np.array(marks.symbols)
    found = np.round(beats_s * rate_hz).astype(int)
    for start, end in zip(at[symbols == "["], at[symbols == "]"], strict=True):
        found = found[(found < start) | (found > end)]
    true = at[np.isin(symbols, BEAT_SYMBOLS)]
    score = compare_annotations(true, found, round(TOLERANCE_S * rate_hz))
    return int(score.tp), int(score.fp + score.fn)


def f1(counts: list[tuple[int, int]]) -> float:
    """Pooled over records."""
    hits, errors = map(sum, zip(*counts, strict=True))
    return 2 * hits / (2 * hits + errors)


def neurokit_beats(ecg: Signal) -> Array:
    """NeuroKit2's default cleaning and detector, which see the whole recording at once."""
    rate_hz = round(ecg.rate_hz)
    return nk.ecg_peaks(nk.ecg_clean(ecg.values, rate_hz), rate_hz)[1]["ECG_R_Peaks"] / ecg.rate_hz


def _cpu_seconds(path: Path) -> tuple[float, float]:
    """Ours includes reading the file; the peer's does not."""
    start_s = time.process_time()
    ecg, eda = read_signals(path, signal_options())
    sense([ecg, eda])
    middle_s = time.process_time()
    nk.ecg_process(ecg.values, round(ecg.rate_hz))
    nk.eda_process(eda.values, round(eda.rate_hz))
    return middle_s - start_s, time.process_time() - middle_s
