import gzip

import numpy as np
import pytest
from numpy.testing import assert_allclose

from affect_lab.signals.channel import MAX_BYTES
from affect_lab.signals.options import signal_options
from affect_lab.signals.read import read_signals
from body.synthetic import beat_times, ecg, eda

TIME, ECG, EDA = np.arange(1500) / 250, ecg(6).round(4), eda(6, 250).round(4)
RR = np.diff(beat_times(40)).round(3) + 0.2


def table(header="time,ecg,eda", row="{t:.3f},{e},{s}"):
    rows = [
        row.format(
            t=t, ms=round(t * 1000), i=round(t * 250), e=e, uv=round(e * 1000, 1), s=s, k=1000 / s
        )
        for t, e, s in zip(TIME, ECG, EDA, strict=True)
    ]
    return "\n".join([header, *rows] if header else rows) + "\n"


def lines(values, form="{}"):
    return "".join(form.format(value) + "\n" for value in values)


@pytest.fixture
def read(tmp_path):
    def read(content, name="recording.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_signals(tmp_path / name, signal_options(**options))

    return read


SPELLINGS = {
    "plain": (table(), {}),
    "windows": ("\ufeff" + table().replace("\n", "\r\n"), {}),
    "utf-16": (table().encode("utf-16"), {"encoding": "utf-16"}),
    "decimal commas": (table().replace(",", ";").replace(".", ","), {}),
    "spaces": (table("time (s)  ECG (mV)  EDA (uS)", " {t:.3f}  {e}  {s}"), {}),
    "numpy header": ("# " + table().replace(",", " "), {}),
    "preamble": ("ECG of P7\nRate,250\n\n" + table().replace("\n", "\n\n", 5), {}),
    "quotes and notes": (table("note,Time,EKG,GSR,", '"a, b","{t:.3f}","{e}","{s}",'), {}),
    "RECOLA": (table("time;EDA;ECG ", "{t:.3f};{s};{e}"), {}),
    "units in names": (table("t [ms],ECG (µV),skin_resistance_kOhm", "{ms},{uv},{k}"), {}),
    "units below names": (table("time,ecg,eda\nms,microvolts,-", "{ms},{uv},{s}"), {}),
    "unstated ms": (table(row="{ms},{e},{s}"), {}),
    "unix time": (table(row="180000000{t:.3f},{e},{s}"), {}),
    "ISO dates": (table(row="2026-01-31T14:05:0{t:.3f}+01:00,{e},{s}"), {}),
    "local dates": (table(row="03/04/2026 14:05:0{t:.3f},{e},{s}"), {}),
    "stated unit": (table(row="{t:.3f},{uv},{s}"), {"ecg_unit": "uV"}),
    "stated rates": (table(row="{i},{e},{s}"), {"ecg_rate": 250, "eda_rate": 250}),
    "no header": (table(""), {"time_column": "1", "ecg_column": "2", "eda_column": "3"}),
    "Shimmer": (
        table(
            '"sep=\t"\nS_Timestamp_Unix_CAL\tS_ECG_EMG_Status1_CAL\tS_ECG_LA-RA_24BIT_CAL\t'
            "S_ECG_LL-RA_24BIT_CAL\tS_GSR_Skin_Resistance_CAL\tS_GSR_Skin_Conductance_CAL\t\n"
            "ms\tno_units\tmV\tmV\tkOhms\tuS\t",
            "1.59593381{ms:04}E12\t128\t0\t{e}\t1\t{s}\t",
        ),
        {},
    ),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_of_a_table_gives_the_same_signals(read, name):
    content, options = SPELLINGS[name]
    heart, skin = read(content, **options)
    assert_allclose([heart.values, skin.values], [ECG, EDA], atol=1e-9)
    assert_allclose([heart.times_s, skin.times_s], [TIME, TIME], atol=1e-5)
    assert heart.rate_hz == pytest.approx(250)


def test_a_gzipped_table_is_read(read):
    assert_allclose(read(gzip.compress(table().encode()), "a.csv.gz")[0].values, ECG)


def test_a_sparse_column_keeps_its_own_rate_and_lost_rows_stay_a_gap(read):
    rows = table().splitlines()
    rows[1:] = [
        row if i % 25 == 0 else row.rpartition(",")[0] + "," for i, row in enumerate(rows[1:])
    ]
    del rows[501:751]
    heart, skin = read("\n".join(rows))
    assert (heart.rate_hz, skin.rate_hz) == pytest.approx((250, 10))
    assert_allclose(heart.times_s, np.delete(TIME, np.s_[500:750]))


def test_stamps_shared_by_a_packet_are_spread_over_its_samples(read):
    [heart] = read(
        "time,ecg\n" + lines(zip(TIME[::25].repeat(25), ECG, strict=True), "{0[0]},{0[1]}")
    )
    assert_allclose(heart.times_s, TIME, atol=0.02)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (lines(RR), {}),
        (lines(1000 * RR, "{:.0f}"), {}),
        ("RR\n" + lines(RR, "{:.3f}").replace(".", ","), {}),
        (lines(RR, "{:.3f}").replace(".", ","), {"decimal": "comma"}),
        ("ibi_ms\n" + lines(1000 * RR, '"{:,.0f}"'), {"decimal": "point"}),
        ("[Params]\nInterval=238\n\n[HRData]\n" + lines(1000 * RR, "{:.0f}\t0"), {}),
        ("time\n" + lines(np.cumsum([0, *RR])), {}),
    ],
)
def test_lists_of_intervals_are_read(read, content, options):
    [heart] = read(content, **options)
    assert heart.kind == "rr"
    assert_allclose([heart.values, heart.times_s], [RR, RR.cumsum()])


def test_a_loggers_arrival_times_only_mark_where_beats_were_lost(read):
    ends = RR.cumsum() + 20 * (np.arange(len(RR)) >= 30)
    arrivals = np.datetime64("2026-01-31T23:59:30") + (1000 * np.ceil(ends)).astype("m8[ms]")
    rows = lines(zip(arrivals, 1000 * RR, strict=True), "{0[0]};{0[1]:.0f}")
    [heart] = read("Phone timestamp;RR-interval [ms]\n" + rows)
    assert_allclose(heart.times_s[:30], ends[:30])
    assert_allclose(heart.times_s[30:], ends[30:], atol=2)


def test_a_bare_column_is_what_the_options_say(read):
    assert read(lines(EDA), eda_rate=250)[0].kind == "eda"
    [heart] = read(lines((500 + 300 * ECG).round()), ecg_rate=250, ecg_unit="counts")
    assert np.ptp(heart.values) == pytest.approx(1, abs=0.3)


REFUSALS = {
    "is empty": "",
    "no rows of numbers": "time,ecg\n",
    "--encoding": table("time,ecg,eda (µS)").encode("cp1252"),
    "is not text": b"\0\1\2" * 9,
    "'a', 'b'. Pass --ecg-column": table("time,a,b"),
    "could each be the ECG; pass --ecg-column": table("time,ecg_anna,ecg_ben"),
    "wrong units.*--ecg-unit uV": table(row="{t:.3f},{uv},{s}"),
    "wrong units.*--ecg-unit V": table(row="{t:.3f},{e:.4f}e-3,{s}"),
    "wrong units.*--eda-unit .*kOhm": table(row="{t:.3f},{e},{k}"),
    "has the unit 'mmHg'": table("time,ecg [mmHg],eda"),
    "--time-unit": table(row="{i},{e},{s}"),
    "has no times; pass --ecg-rate": table("ecg,eda", "{e},{s}"),
    "no telling name and no times": lines(ECG + 1),
    "needs a rate of 100": table(row="{t:.3f}e1,{e},{s}"),
    "line 1502: 'lead off' in column 'ecg'": table() + "6.000,lead off,6\n",
    "time goes back": table() + table(""),
    "line 2 has more cells": table().replace(".", ","),
    "'1,0...? in column 'rr' may be thousands": "rr\n" + lines(1000 * RR, '"{:,.0f}"'),
    "may be thousands": lines(1000 * RR, "{:,.0f}").replace(",", "."),
    "negative interval": "rr\n800\n-5\n790\n",
}


@pytest.mark.parametrize("message", REFUSALS)
def test_an_unclear_table_is_refused_in_one_line_that_names_it(read, message):
    with pytest.raises(ValueError, match=rf"^\S+recording.csv: [^\n]*{message}[^\n]*$"):
        read(REFUSALS[message])


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit is 4,000,000,000"):
        read_signals(tmp_path / "huge.csv", signal_options())
