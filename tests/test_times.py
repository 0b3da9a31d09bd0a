"""Times as people write them, and the spans of `within` and `max_gap`."""

import datetime
import decimal
import sqlite3

import numpy as np
import pandas as pd
import pytest
from helpers import EVENTS, rows

import sqlmine

ALL = ["a", "a -> b", "a -> b -> c", "b", "b -> c", "c"]  # but not a -> c


def texts(source, **how):
    return sorted(row["sequence"] for row in rows(sqlmine.sequences(source, min_count=1, **how)))


@pytest.mark.parametrize(
    ("times", "gap"),
    [
        (["2026-01-31", "2026-02-01", "2026-02-02"], "1d"),
        (["31.01.2026", "01.02.2026", "02.02.2026"], "24 hours"),
        (["1/31/2026 9:00", "1/31/2026 10:00", "1/31/2026 11:00"], "60min"),
        (["20260131", "20260201", "20260202"], datetime.timedelta(1)),
        (["2026-03-29T01:30:00+01:00", "2026-03-29T03:30:00+02:00", "2026-03-29T02:30:00Z"], "1h"),
        (["9", "10", "11"], 1),
        (["0,7", "0,8", "0,9"], "0.1"),
    ],
)
def test_times_in_a_file_are_read_in_their_spelling(save, times, gap):
    lines = [f"7;{time};{item}" for time, item in zip(times, "abc", strict=True)]
    guests = [f";{times[0]};x", f"NA;{times[0]};x", "7;;x", "7;NA;x"]
    path = save("\n".join(["Sales", "", "Customer ID;Date;Product", *lines[::-1], *guests]))
    assert texts(path, max_gap=gap) == ALL
    assert "4 lines have no customer or no time" in "".join(sqlmine.sequences(path, top_k=1).notes)


@pytest.mark.parametrize(
    ("times", "gap"),
    [
        (pd.to_datetime([0, 999, 1001]), np.timedelta64(1, "us")),
        (pd.date_range("2026-01-01", periods=3, freq="7D"), "1w"),
        ([0.7, 0.8, 0.9], 0.1),
        ([1e17, 2e17, 3e17], 1e17),
        (list(map(decimal.Decimal, ["0.7", "0.8", "0.9"])), decimal.Decimal("0.1")),
        (np.array([100, 200, 255], np.uint8), np.int64(100)),
    ],
)
def test_a_gap_that_lands_on_the_bound_counts(times, gap):
    lines = pd.DataFrame({"who": 1, "at": times, "item": list("abc")})
    assert texts(lines, **EVENTS, max_gap=gap) == ALL


def test_a_time_can_be_an_expression_and_items_a_list(save):
    path = save("user,day,hour,items\n1,2026-01-13,9,a|b\n1,2026-01-13,10,c\n")
    time = {"at": "cast(day as timestamp) + to_hours(cast(hour as integer))"}
    assert "a, b -> c" in texts(path, time=time, item="items", separator="|", max_gap="1h")


def test_a_database_that_is_only_read_and_a_file_sent_to_a_warehouse(postgres, save):
    con = sqlite3.connect(":memory:")
    con.execute("create table clicks (who, at, item)")
    clicks = [(1, f"2026-01-0{day}", item) for day, item in enumerate("abc", 1)]
    con.executemany("insert into clicks values (?, ?, ?)", clicks)
    assert texts("clicks", con=con, **EVENTS, max_gap="1d") == ALL
    path = save("\n".join(",".join(map(str, row)) for row in [EVENTS.values(), *clicks]))
    assert texts(path, con=postgres.con, **EVENTS, max_gap="1d") == ALL
    with pytest.raises(sqlmine.SqlmineError, match=r'"item" of lines is .* Convert it'):
        texts("lines", con=postgres.con, customer="basket", time="item", item="item")


@pytest.mark.parametrize(
    ("cells", "how", "said"),
    [
        (["2026-01-01"] * 2, {"within": 14}, "holds dates, so within is a length of time"),
        (["1", "2"], {"within": "14d"}, "holds numbers, so within is a number"),
        (["1", "2"], {"within": "3m"}, "The units are"),
        (["1", "2"], {"within": 0}, "above 0"),
        (["1", "2"], {"within": float("nan")}, "above 0"),
        (["01/02/2026", "03/04/2026"], {}, "day first or month first"),
        (["2026-01-01", "soon"], {}, "Line 3 of .* has 'soon'"),
        (["09:00", "10:00"], {}, "times of day with no date"),
        (["1", "2"], {"time": None}, "holds the time as time. It has: who, at, item"),
        (["1", "2"], {"basket": "who"}, "Leave out basket"),
    ],
)
def test_what_is_unclear_is_refused(save, cells, how, said):
    path = save("who,at,item\n" + "".join(f"1,{cell},a\n" for cell in cells))
    with pytest.raises(sqlmine.SqlmineError, match=said):
        sqlmine.after(path, **EVENTS | how)
