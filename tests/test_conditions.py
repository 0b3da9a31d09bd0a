"""Conditions and sums on numbers and dates that are written as text."""

import json

import pandas as pd
import pytest
from helpers import item_counts, rows

import sqlmine


@pytest.fixture(params=["csv", "json", "frame"])
def source_of(request, save):
    """Three rows, whose items are a, b and c, with these further columns."""

    def make(**columns):
        frame = pd.DataFrame({"order": 1, "item": list("abc"), **columns})
        if request.param == "json":
            return save(json.dumps(frame.to_dict("records")), "data.json")
        return save(frame.to_csv(sep=";", index=False)) if request.param == "csv" else frame

    return make


def kept(source, where):
    return "".join(sorted(item_counts(sqlmine.mine(source, where=where, min_count=1))))


@pytest.mark.parametrize(
    ("cells", "where"),
    [
        (["25/02/2026", "14/03/2026", "NULL"], "x >= '2026-03-01'"),
        (["25/02/2026", "14/03/2026", "n/a"], "x between date '2026-03-01' and '2026-04-01'"),
        (["25/02/2026", "14/03/2026", "#N/A"], "x = '2026-03-14'"),
        (["25/02/2026", "14/03/2026", "NA"], "x like '%/2026' and x >= '2026-03-01'"),
        (["25/02/2026", "14/03/2026", "NA"], "coalesce(x, '2026-01-01') >= '2026-03-01'"),
        (["25/02/2026", "14/03/2026", "-"], "x::date > '2026-03-01' and item <> 'é'"),
        (["25/02/2026", "14/03/2026", "soon"], "try_cast(x as date) > '2026-03-01'"),
        (["01/02/2026", "02/03/2026", "NA"], "month(strptime(x, '%d/%m/%Y')) = 3"),
        (["2026.2.25", "2026.3.14", "None"], "month(x) = 3"),
        (["2026-02-25T10:00:00", "2026-03-14T10:00:00", "NaT"], "strftime(x::date, '%m') = '03'"),
        (["9:58:11", "10:05:34", "?"], "x >= '10:00'"),
        (["$9.50", "$1,002.50", "($20.00)"], "x > 10"),
        (["9,50 €", "1.002,50 €", "20,00 €-"], "x > 10"),
        (["9,50 zł", "1 002,50 zł", "-20,00 zł"], "x * 2 > 20"),
        (["USD 9.50", "USD 1002.50", "NaN"], "abs(x) > 10"),
        (["1", "2", "N/A"], "x > '1.5'"),
        (["009", "010", "NA"], "x > 9"),
        (["20260101000000000001", "20260101000000000002", "NA"], "x = 20260101000000000002"),
        (["A9", "C10", "10"], "x > 'B'"),
        (["2026-02", "2026-03", "2025-12"], "x >= '2026-03'"),
    ],
)
def test_each_use_of_a_column_sees_the_type_that_it_needs(source_of, cells, where):
    assert kept(source_of(x=cells), where) == "b"


def test_parsing_one_column_leaves_the_others_dates(source_of):
    source = source_of(x=["01/02/2026"] * 3, y=["25/02/2026", "14/03/2026", "NA"])
    assert kept(source, "strptime(x, '%d/%m/%Y') < y and y >= '2026-03-01'") == "b"


@pytest.mark.parametrize(
    ("cells", "where"),
    [
        (["25/02/2026", "14/03/2026", "soon"], "x >= '2026-03-01'"),
        (["25/02/2026", "14/03/2026", "31/02/2026"], "x <> '2026-03-14'"),
        (["25/02/2026", "14/03/2026", "soon"], "year(x) = 2026"),
        (["25/02/2026", "14/03/2026", "soon"], "x > x"),
        (["9", "10", "ten"], "x > '9'"),
        (["$9", "$10", "€11"], "x > 9"),
    ],
)
def test_a_cell_that_does_not_fit_is_named_and_never_compared_as_text(source_of, cells, where):
    source = source_of(x=cells)
    place = "Line 4" if str(source).endswith(".csv") else "A row"
    with pytest.raises(sqlmine.SqlmineError, match=f'"x" is not read as .*{place} of') as refusal:
        kept(source, where)
    assert repr(cells[2]) in str(refusal.value)


def test_amounts_are_summed_and_a_cell_that_is_none_is_named(source_of):
    result = sqlmine.mine(source_of(x=["$1,002.50", "-$2.50", "NA"]), values="x", min_count=1)
    assert {row["x_sum"] for row in rows(result.rules) if row["rule"] == "a => b"} == {1000}
    with pytest.raises(sqlmine.SqlmineError, match=r"not read as numbers.* has 'free'"):
        sqlmine.mine(source_of(x=["1", "free", "2"]), values="x")


def test_a_missing_number_is_no_attribute(save):
    path = save("age,plan\n20,a\nNA,a\n30,b\n")
    counts = item_counts(sqlmine.mine(path, layout="attributes", bins=1, min_count=1))
    assert counts == {"age=any": 2, "plan=a": 2, "plan=b": 1}


@pytest.mark.parametrize("days", [["2026-02-25", "2026-03-14"], ["25/02/2026", "14/03/2026"]])
def test_a_month_bounds_dates_and_a_date_in_another_order_is_refused(source_of, days):
    source = source_of(day=[*days, "NA"])
    assert kept(source, "day >= '2026-03'") == "b"
    with pytest.raises(sqlmine.SqlmineError, match="year first"):
        kept(source, "day > '28/02/2026'")


def test_two_columns_of_numbers_are_equal_by_value_and_codes_by_their_text(save):
    path = save("order,item,x,y,code,other\n1,a,2.5,2.50,007,7\n1,b,2,3.0,1,1\n")
    assert (kept(path, "x <> y"), kept(path, "code = other")) == ("b", "b")
