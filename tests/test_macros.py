"""Each macro of sql/macros/default.sql gives the same value on each engine."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from sqlmine.engines.dialect import DIALECTS, TEMPLATES, Dialect

BLANKS = " \t\n\u00a0\u3000\ufeff"
ODD_TEXT = "it's \\n ${x} é"


def values(sql):
    """For each macro, expressions and what they come to."""
    m, literal = sql.macros, sql.literal
    numbers, null = literal([3, 1, 2]), m.cast("null", "integer")
    top_bit = m.word_with_bit(63)
    return {
        "cast": [(m.cast(7, "text"), "7"), (m.cast("'1.5'", "double"), 1.5)],
        "try_cast": [(m.try_cast("'12'", "integer"), 12)],
        "try_number": [
            (m.try_number("'-1.5e1'"), -15),
            (m.try_number(m.cast("'x'", "text")), None),
        ],
        "ticks": [(m.ticks(m.cast("'1970-01-03'", "date"), "date"), 2 * 86_400 * 10**6)],
        "ticks_per_second": [(m.ticks_per_second("date"), 10**6)],
        "ratio": [(m.ratio(1, 3), 1 / 3)],
        "product": [(m.product(2**40, 2**40), 2.0**80)],
        "quotient": [(m.quotient(7, 2), 3)],
        "is_nan": [(m.is_nan(literal(float("nan"))), True), (m.is_nan(literal(1.0)), False)],
        "row_id": [(f"{m.row_id()} >= 1", True)],
        "one_partition": [(f"sum(one) over ({m.one_partition('one')})", 1)],
        "any_order": [(f"row_number() over (partition by one{m.any_order('one')})", 1)],
        "same": [(m.same(null, null), True), (m.same(1, null), False), (m.same(1, 1), True)],
        "string_literal": [(m.string_literal(ODD_TEXT), ODD_TEXT)],
        "exact_text": [(f"{m.exact_text(literal('Z'))} < {m.exact_text(literal('a'))}", True)],
        "plain_item": [(m.plain_item("'a'", "text"), "a"), (m.plain_item(1, ""), 1)],
        "is_text": [(m.is_text(m.cast(1, "text")), True), (m.is_text(1), False)],
        "lower_case": [(m.lower_case("'AB'"), "ab")],
        "characters": [(m.characters("'é𝄞a'"), 3)],
        "text_from": [(m.text_from("'é𝄞ab'", 2, 2), "𝄞a")],
        "ellipsis": [(m.ellipsis(), "…")],
        "matches": [(m.matches("'a12'", r"\d$"), True), (m.matches("'a12'", r"^\d"), False)],
        "replaced": [(m.replaced("'a1b2'", r"(\d)", r"<\1>"), "a<1>b<2>")],
        "blank_characters": [(m.blank_characters(), BLANKS)],
        "trimmed": [
            (m.trimmed(literal(text), many), wanted)
            for text, wanted in [(f"{BLANKS}a b{BLANKS}", "a b"), (BLANKS, None), ("é", "é")]
            for many in (False, True)
        ],
        "bit_and": [(m.bit_and(6, 3), 2)],
        "bit_or": [(m.bit_or(6, 3), 7)],
        "xor": [(m.xor(6, 3), 5)],
        "shift_left": [(m.shift_left(3, 2), 12)],
        "shift_right": [(m.shift_right(12, 2), 3)],
        "word_with_bit": [(m.word_with_bit(40), 2**40)],
        "bit_count": [(m.bit_count(m.bit_or(top_bit, m.word_with_bit(0))), 2)],
        "random_key": [
            (f"{m.random_key(1, 5)} = {m.random_key(code, seed)}", (code, seed) == (1, 5))
            for code, seed in [(1, 5), (2, 5), (1, 6)]
        ],
        "array_of": [(m.array_of("1, 2"), [1, 2])],
        "no_integers": [(m.length(m.no_integers()), 0)],
        "any_length": [(m.any_length(numbers, "integer[3]"), [3, 1, 2])],
        "length": [(m.length(numbers), 3)],
        "element": [(m.element(numbers, 1), 3), (m.element(numbers, 4), None)],
        "first": [(m.first(numbers, 2), [3, 1]), (m.first(numbers, 9), [3, 1, 2])],
        "append": [(m.append(numbers, 9), [3, 1, 2, 9])],
        "concat": [(m.concat(numbers, literal([9])), [3, 1, 2, 9])],
        "contains": [(m.contains(numbers, 1), True), (m.contains(numbers, 9), False)],
        "overlaps": [(m.overlaps(numbers, literal([9, n])), n == 2) for n in (2, 8)],
        "sorted": [(m.sorted(numbers), [1, 2, 3])],
        "mapped": [(m.mapped(numbers, "x * 2"), [6, 2, 4])],
        "mapped_with_position": [(m.mapped_with_position(numbers, "x * i"), [3, 2, 6])],
        "filtered": [(m.filtered(numbers, "x > 1"), [3, 2])],
        "xor_of": [(m.xor_of(literal([1, 3, 8])), 10)],
        "sum_of": [(m.sum_of(m.cast(numbers, "doubles")), 6)],
        "elements_at": [(m.elements_at(numbers, literal([3, 1])), [2, 3])],
        "joined": [(m.joined(numbers), "3, 1, 2"), (m.joined(numbers, ""), "312")],
        "split": [(m.split("'a.|b.|'", "'.|'"), ["a", "b", ""])],
        "listed": [(m.listed(literal("'a, b', \"c\", d")), ["a, b", "c", "d"])],
        "all_matches": [(m.all_matches("'a1b22'", r"\d+"), ["1", "22"])],
    }


def selects(sql):
    """For the macros that need rows: a SELECT, and its sorted rows."""
    m, literal = sql.macros, sql.literal
    three = f"(select {m.explode(literal([6, 1, 3]))} as x) as three"
    words = f"(select {m.explode(literal(['a', 'é', 'Z']))} as item)"
    dictionary = "(select 1 as code, 'a' as item union all select 2, 'b')"
    itemsets = f"(select 9 as n, {literal([1, 2])} as codes)"
    sequence = f"(select {literal([2, 1, 2])} as codes)"
    return {
        "explode": (f"select x from {three}", [(1,), (3,), (6,)]),
        "explode_or_null": (f"select {m.explode_or_null(m.no_integers())}", [(None,)]),
        "numbers_below": (f"select {m.numbers_below(3)}", [(0,), (1,), (2,)]),
        "unnested": (m.unnested(itemsets, ["n"], m.explode("codes"), "code"), [(9, 1), (9, 2)]),
        "numbers_up_to": (f"select n from {m.numbers_up_to(2, 'n')}", [(1,), (2,)]),
        "as_it_stands": (f"select * from (select 1 as n{m.as_it_stands()}) as one", [(1,)]),
        "as_standard_sql": (
            f"select min(b.x) from {three} left join (select 0 as x) as b on b.x = three.x",
            [(None,)],
        ),
        "or_of_all": (f"select {m.or_of_all('x')} from {three}", [(7,)]),
        "xor_of_all": (f"select {m.xor_of_all('x')} from {three}", [(4,)]),
        "collect": (f"select {m.collect('x', '-x')} from {three}", [([6, 3, 1],)]),
        "sorted_set": (f"select {m.sorted_set('x % 3')} from {three}", [([0, 1],)]),
        "highest_first": (
            f"select rank() over (order by {m.highest_first(['x % 3', '-x'])}), x from {three}",
            [(1, 1), (2, 3), (3, 6)],
        ),
        "stop_after": (f"select x from {three} where x = 6 {m.stop_after(2)}", [(6,)]),
        "item_order": (
            f"select row_number() over (order by {m.item_order('text')}), item from {words} as w",
            [(1, "Z"), (2, "a"), (3, "é")],
        ),
        "decoded": (
            m.decoded(sequence, ["codes"], dictionary, {"items": "item"}),
            [([2, 1, 2], ["b", "a", "b"])],
        ),
    }


WITH_TESTS_OF_THEIR_OWN = {"utc_now", "fail", "create_scratch", "described"}


def standard(warehouse, select):
    return warehouse.sql(Dialect(warehouse.dialect).macros.as_standard_sql(select))


def test_expressions(warehouse):
    cases = [
        (name, *case) for name, its in values(Dialect(warehouse.dialect)).items() for case in its
    ]
    columns = ", ".join(f"{text} as c{at}" for at, (_, text, _) in enumerate(cases))
    [row] = standard(warehouse, f"select {columns} from (select 1 as one) as one_row")
    got = [(name, value) for (name, _, _), value in zip(cases, row, strict=True)]
    assert got == [(name, wanted) for name, _, wanted in cases]


def test_selects(warehouse):
    for name, (select, wanted) in selects(Dialect(warehouse.dialect)).items():
        assert sorted(map(tuple, standard(warehouse, select))) == wanted, name


def test_statements(warehouse):
    macros = Dialect(warehouse.dialect).macros
    warehouse.sql(f"{macros.create_scratch('made')} select {macros.utc_now()} as moment")
    [(moment,)] = warehouse.sql("select moment from made")
    assert abs(moment.replace(tzinfo=UTC) - datetime.now(UTC)) < timedelta(minutes=10)
    if described := macros.described("it is ours"):
        warehouse.sql(f"create table with_comment{described} as select 1 as one")
        assert "it is ours" in str(warehouse.sql("describe extended with_comment"))
    with pytest.raises(Exception, match="the reason"):
        warehouse.sql("select " + macros.fail("concat('the ', 'reason')"))


def macros_in(path):
    return set(re.findall(r"{% macro ([a-z]\w*)", path.read_text()))


def test_every_macro_is_tested_and_no_dialect_has_one_of_its_own():
    defaults, sql = macros_in(TEMPLATES / "macros/default.sql"), Dialect("duckdb")
    assert defaults == {*values(sql), *selects(sql), *WITH_TESTS_OF_THEIR_OWN}
    for name in DIALECTS:
        assert macros_in(TEMPLATES / f"macros/dialects/{name}.sql") <= defaults
