import argparse
import json
import shutil
import struct

import edfio
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from affect_lab.commands.body import run
from affect_lab.signals.options import signal_options
from affect_lab.signals.read import read_signals
from affect_lab.signals.sense import sense_files
from body.synthetic import beat_times, ecg, eda

ECG, EDA = ecg(20), eda(20, 10)


def read(path, **options):
    return read_signals(path, signal_options(**options))


@pytest.fixture
def edf(tmp_path):
    signals = [
        edfio.EdfSignal(ECG, 250, label="EEG Fz", physical_dimension="uV"),
        edfio.EdfSignal(EDA, 10, label="GSR", physical_dimension="uS"),
        edfio.EdfSignal(1000 * ECG, 250, label="ECG II", physical_dimension="uV"),
    ]
    edfio.Edf(signals).write(tmp_path / "night.EDF")
    return tmp_path / "night.EDF"


def test_edf_channels_keep_their_own_rates_and_units(edf):
    heart, skin = read(edf)
    assert_allclose(heart.values, ECG, atol=1e-4)
    assert_allclose(skin.values, EDA, atol=1e-4)
    assert (heart.rate_hz, skin.rate_hz) == (250, 10)


@pytest.mark.parametrize("name", ["r.hea", "r.dat", "r"])
def test_wfdb_gives_lead_ii_unless_another_is_asked_for(tmp_path, name):
    signals = "".join(f"r.dat 16 1000/mV 16 0 0 0 0 {lead}\n" for lead in ("V5", "MLII"))
    (tmp_path / "r.hea").write_text(f"r 2 250 {len(ECG)}\n{signals}")
    np.round([-1000 * ECG, 1000 * ECG]).T.astype("<i2").tofile(tmp_path / "r.dat")
    assert_allclose(read(tmp_path / name)[0].values, ECG, atol=1e-3)
    assert_allclose(read(tmp_path / name, ecg_column="v5")[0].values, -ECG, atol=1e-3)


def test_xdf_streams_share_one_clock(tmp_path):
    def chunk(tag, content):
        return struct.pack("<BIH", 4, len(content) + 2, tag) + content

    data = b"XDF:" + chunk(1, b"<info><version>1.0</version></info>")
    for number, (kind, rate, start, values) in enumerate(
        [("ECG", 250, 7, ECG), ("GSR", 10, 9, EDA)]
    ):
        info = (
            f"<info><name>s{number}</name><type>{kind}</type><channel_count>1</channel_count>"
            f"<nominal_srate>{rate}</nominal_srate><channel_format>double64</channel_format></info>"
        )
        samples = b"".join(
            struct.pack("<Bdd", 8, start + i / rate, v) for i, v in enumerate(values)
        )
        data += chunk(2, struct.pack("<I", number) + info.encode())
        data += chunk(3, struct.pack("<IBI", number, 4, len(values)) + samples)
    (tmp_path / "a.xdf").write_bytes(data)
    heart, skin = read(tmp_path / "a.xdf")
    assert_allclose([*heart.values, *skin.values], [*ECG, *EDA])
    assert_allclose([heart.times_s[0], skin.times_s[0]], [0, 2], atol=1e-6)


def test_opensignals_counts_are_scaled(tmp_path):
    device = {"device": "bitalino_rev", "sampling rate": 250, "resolution": [4, 10, 10]}
    device |= {"column": ["nSeq", "A1", "A2"], "label": ["A1", "A2"], "sensor": ["ECGBIT", "EDA"]}
    rows = "".join(f"0\t{512 + round(mv * 1024 / 3)}\t256\t\n" for mv in ECG)
    header = f"# OpenSignals Text File Format\n# {json.dumps({'a': device})}\n# EndOfHeader\n"
    (tmp_path / "a.txt").write_text(header + rows)
    heart, skin = read(tmp_path / "a.txt")
    assert_allclose(heart.values, ECG, atol=0.002)
    assert_allclose(skin.values, 6.25)


@pytest.mark.parametrize("zipped", [False, True])
def test_an_empatica_session_is_read_on_one_clock(tmp_path, zipped):
    (session := tmp_path / "session").mkdir()
    (session / "EDA.csv").write_text("1560279825.000000\n4.000000\n1.5\n1.6\n1.7\n")
    (session / "HR.csv").write_text("1560279835.000000\n1.000000\n70\n71\n")
    (session / "IBI.csv").write_text("1560279825.000000, IBI\n8.5,0.6\n20.0,0.8\n20.7,0.7\n")
    path = session
    if zipped:
        path = tmp_path / shutil.make_archive(session, "zip", tmp_path, "session")
    heart, skin = read(path)
    assert_allclose([heart.times_s, heart.values], [[8.5, 20, 20.7], [0.6, 0.8, 0.7]])
    assert_allclose([skin.times_s, skin.values], [[0, 0.25, 0.5], [1.5, 1.6, 1.7]])
    assert_allclose(read(path, ecg_column="HR")[0].times_s, [10, 11])


@pytest.mark.parametrize(
    "name", ["a.edf", "a.xdf", "a.hea", "a.zip", "a.csv.gz", "a.xlsx", "a.hrm"]
)
def test_a_damaged_file_is_refused_by_name(tmp_path, name):
    (tmp_path / name).write_text("not a recording\n" * 40)
    with pytest.raises((ValueError, OSError), match=name):
        read(tmp_path / name)


def test_a_real_recording_reads_alike_from_edf_and_opensignals(shared):
    [text] = read(shared / "formats/opensignals/supine_1min.txt")
    [binary] = read(shared / "formats/edf/supine_1min.edf")
    assert_allclose(text.values[:60_000].clip(max=1.47), binary.values, atol=1e-3)  # EDF's top.


@pytest.mark.parametrize(
    ("name", "kinds", "first"),
    [
        ("opensignals/eda_hot_surface.txt", ["eda"], 461 / 1024 * 25),
        ("opensignals/lying.txt", ["ecg"], -0.074392),
        ("shimmer/gsr_semicolon.csv", ["eda"], 2.49304),
        ("empatica-e4/session", ["rr", "eda"], 0.609403),
        ("xdf/polar_h10_ecg.xdf", ["ecg"], -0.39),
        ("rr/rest_rri.txt", ["rr"], 1.114),
    ],
)
def test_real_exports_need_no_options(shared, name, kinds, first):
    signals = read(shared / "formats" / name)
    assert [signal.kind for signal in signals] == kinds
    assert signals[0].values[0] == pytest.approx(first, rel=1e-4)


def test_a_real_polar_file_lasts_as_long_as_its_header_says(shared):
    [heart] = read(shared / "formats/rr/exercise_rri.hrm")
    assert heart.times_s[-1] == pytest.approx(42 * 60 + 41.7, abs=2)


def test_a_real_clipped_channel_is_reported_as_unusable(shared, caplog):
    bodies = sense_files(None, shared / "formats/edf/eda_slow_signal.edf", signal_options())
    assert all(body.eda.fault for _, body in bodies)
    assert "0 of 29 s usable" in caplog.text
    assert "saturated" in caplog.text


def test_two_files_are_sensed_side_by_side(tmp_path, edf):
    (tmp_path / "rr.txt").write_text("800\n810\n" * 12)
    body = dict(sense_files(tmp_path / "rr.txt", edf, signal_options()))[13]
    assert body.rr.value == pytest.approx(0.81)
    assert body.eda.quality > 0.9


def command(file, out, beats=None):
    given = {"file": file, "out": out, "beats": beats, "overwrite": True}
    return run(argparse.Namespace(**vars(signal_options()), **given))


def test_the_command_writes_a_row_a_second_and_the_beats(tmp_path, edf, capsys):
    assert command(edf, tmp_path / "out.csv", tmp_path / "beats.csv") == 0
    rows = pd.read_csv(tmp_path / "out.csv", index_col="time")
    assert rows.index.tolist() == list(range(1, 21))
    assert rows.rr.isna().equals(rows.rr_fault.notna())
    assert rows.rr.mean() == pytest.approx(np.diff(beat_times(20)).mean(), abs=0.02)
    assert rows.eda_phasic.idxmax() in (9, 10)
    assert_allclose(pd.read_csv(tmp_path / "beats.csv").time, beat_times(20), atol=0.005)
    assert "ECG from 'ECG II': 16 of 20 s usable" in capsys.readouterr().out


def test_the_command_never_replaces_its_input_and_leaves_nothing_after_an_error(tmp_path, edf):
    with pytest.raises(ValueError, match="different files"):
        command(edf, edf)
    with pytest.raises(OSError, match=r"absent\.csv: No such file"):
        command(tmp_path / "absent.csv", tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == [edf]
