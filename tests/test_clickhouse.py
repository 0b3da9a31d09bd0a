"""ClickHouse's types, sessions, and replaces without a transaction."""

import datetime
import socket
import uuid
from concurrent.futures import ThreadPoolExecutor

import oracle
import pyarrow as pa
import pytest
from helpers import LONG, TEXTBOOK, found, itemsets_of, rows, summary

import sqlmine
from sqlmine.engines import base

NUMBERED = [[int(item[1]) for item in basket] for basket in TEXTBOOK]
NUMBER = "toUInt64(assumeNotNull(substring(item, 2)))"
HUGE = 2**64 - 100


@pytest.mark.parametrize(
    ("key", "item", "meaning"),
    [
        (f"toUInt64(basket) + {HUGE}", f"{NUMBER} + {HUGE}", lambda n: n + HUGE),
        (f"toUInt64(basket) * {2**32}", f"{NUMBER} * {2**32}", lambda n: n * 2**32),
        ("toUInt8(basket)", f"toLowCardinality(toUInt8({NUMBER} + 200))", lambda n: n + 200),
        ("toString(basket)", "toFixedString(item, 4)", lambda n: f"I{n}"),
        (
            "toUUID(concat('00000000-0000-0000-0000-00000000000', toString(basket)))",
            "cast(assumeNotNull(item) as Enum('I6', 'I5', 'I4', 'I3', 'I2', 'I1'))",
            lambda n: f"I{n}",
        ),
        (
            "toDateTime(basket, 'UTC')",
            f"toDateTime({NUMBER}, 'UTC')",
            lambda n: datetime.datetime.fromtimestamp(n, datetime.UTC),
        ),
        ("basket", f"toUUID('{'0' * 31}' || toString({NUMBER}))", lambda n: str(uuid.UUID(int=n))),
    ],
)
def test_keys_and_items_of_its_own_types(clickhouse, algorithm, key, item, meaning):
    clickhouse.sql(f"""create table typed engine = MergeTree order by tuple() as
        select {key} as k, {item} as i from lines
        settings allow_suspicious_low_cardinality_types = 1""")
    result = sqlmine.mine(
        "typed", clickhouse.con, basket="k", item="i", min_count=2, algorithm=algorithm
    )
    assert found(result) == oracle.mine(
        [list(map(meaning, some)) for some in NUMBERED], min_count=2
    )


def test_views_need_no_settings_of_the_reader(clickhouse):
    """Unasked, ClickHouse would let the name `excess` hide a column that the measures read."""
    source = "select *, basket % 2 as excess from lines"
    result = sqlmine.mine(source, clickhouse.con, **LONG, by="excess", min_count=2, name="shop")
    temporary = sqlmine.mine(source, clickhouse.con, **LONG, by="excess", min_count=2)
    expected = sorted((row["excess"], row["rule"], row["phi"]) for row in rows(result.measures))
    for view in ("shop_measures", temporary.measures):
        assert sorted(clickhouse.sql(f"select excess, rule, phi from {view}")) == expected != []


@pytest.mark.parametrize(
    "failing", ["create or replace table", "exchange", "create or replace view"]
)
def test_a_replace_that_fails_leaves_the_earlier_result(clickhouse, monkeypatch, failing):
    sqlmine.mine("lines", clickhouse.con, min_count=4, name="shop")
    before, seen = clickhouse.objects(), []

    def fail_the_third(_, sql):
        seen.extend([sql] if sql.startswith(failing) else [])
        if len(seen) == 3 and sql.startswith(failing):
            raise KeyboardInterrupt

    monkeypatch.setattr(base.log, "debug", fail_the_third)
    with pytest.raises(KeyboardInterrupt):
        sqlmine.mine(NUMBERED, clickhouse.con, min_count=2, name="shop", replace=True)
    assert clickhouse.objects() == before
    assert found(sqlmine.open("shop", clickhouse.con)) == oracle.mine(TEXTBOOK, min_count=4)
    again = sqlmine.mine(NUMBERED, clickhouse.con, min_count=2, name="shop", replace=True)
    assert (found(again), clickhouse.objects()) == (oracle.mine(NUMBERED, min_count=2), before)


def test_all_counts_come_from_one_state_of_the_source(clickhouse, monkeypatch, algorithm):
    def write_meanwhile(_, sql):
        if "sqlmine_" in sql and "`lines`" not in sql:
            clickhouse.sql("insert into lines select rand() % 99, 'I1'")

    monkeypatch.setattr(base.log, "debug", write_meanwhile)
    result = sqlmine.mine("lines", clickhouse.con, **LONG, min_count=2, algorithm=algorithm)
    assert clickhouse.sql("select count() from lines")[0][0] > 30
    assert found(result) == oracle.mine(TEXTBOOK, min_count=2)


def test_every_statement_names_one_session_that_lasts_an_hour(clickhouse, monkeypatch):
    sent, client = set(), clickhouse.con

    def watch(name):
        send = getattr(client, name)

        def watched(*arguments, settings, **others):
            sent.add((settings["session_id"], settings["session_timeout"]))
            return send(*arguments, settings=settings, **others)

        monkeypatch.setattr(client, name, watched)

    for name in ("command", "raw_stream", "insert_arrow"):
        watch(name)
    assert len(sqlmine.mine(TEXTBOOK, client, min_count=2).highlights()) > 0
    [(_, seconds)] = sent
    assert seconds == 3600


def test_a_session_that_is_still_locked_is_waited_for(clickhouse, monkeypatch):
    from clickhouse_connect.driver.exceptions import DatabaseError

    send, refusals = clickhouse.con.command, [DatabaseError("Session is locked", code=373)] * 2

    def locked_at_first(*arguments, **others):
        if refusals:
            raise refusals.pop()
        return send(*arguments, **others)

    monkeypatch.setattr(clickhouse.con, "command", locked_at_first)
    assert len(sqlmine.mine("lines", clickhouse.con, min_count=2, rules=False).itemsets) == 13
    assert not refusals


def test_a_url_can_ask_for_tls():
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor(1) as pool:
        url = f"clickhouse://me@127.0.0.1:{server.getsockname()[1]}/shop"
        mined = pool.submit(sqlmine.mine, "lines", f"{url}?secure=true&session_timeout=99")
        server.settimeout(30)
        with server.accept()[0] as client:
            first_byte = client.recv(1)
        server.close()
        assert first_byte == b"\x16"  # of a TLS handshake
        assert "Cannot connect to ClickHouse" in str(mined.exception())


def test_a_session_that_has_expired_is_named(clickhouse):
    result = sqlmine.mine("lines", clickhouse.con, min_count=2)
    for name in set(clickhouse.objects()) - {"lines"}:
        clickhouse.sql(f"drop temporary table {name}")
    with pytest.raises(sqlmine.SqlmineError, match="session has been idle"):
        result.rules.to_arrow()


def test_a_user_who_only_reads_is_sent_to_into(clickhouse, clickhouse_server):
    import clickhouse_connect

    how = {"dsn": clickhouse_server[0], "database": clickhouse.con.database}
    with clickhouse_connect.get_client(**how, settings={"readonly": 1}) as reader:
        with pytest.raises(sqlmine.SqlmineError, match="into="):
            sqlmine.mine("lines", reader)
        result = sqlmine.mine("lines", reader, into=":memory:", min_count=2)
    assert itemsets_of(result) == oracle.mine(TEXTBOOK, min_count=2)[0]
    assert summary(result)["baskets"] == 9


def test_the_command_takes_a_url(clickhouse, clickhouse_server, cli):
    database, url = clickhouse.con.database, clickhouse_server[0]
    cli("mine", f"{database}.lines", "--db", url, "--min-count", 2, "--name", f"{database}.shop")
    assert "I5 => I1" in cli("rules", f"{database}.shop", "--db", url, "--format", "csv").stdout
    said = cli("mine", "lines", "--db", "clickhouse://me:se/cret@127.0.0.1:1/shop", status=1).output
    assert "percent-encode" in said
    assert "'se'" not in said


def test_what_is_sent_keeps_its_nulls_and_nanoseconds(clickhouse):
    moments = pa.array([1, 2, 1, 2], pa.timestamp("ns", "UTC"))
    frame = pa.table({"basket": [1, 1, 2, 2], "item": moments, "path": [[0], [0], [None], [None]]})
    result = sqlmine.mine(frame, clickhouse.con, **LONG, by="path", min_count=1, rules=False)
    assert (len(result.summary), len(result.itemsets)) == (2, 6)


def test_returns_are_noticed_in_a_table_and_a_replace_shows_new_columns(clickhouse):
    clickhouse.sql(
        "create table sold engine = Memory as select *, basket - 1 as quantity from lines"
    )
    result = sqlmine.mine("sold", clickhouse.con, **LONG, min_count=2, name="shop")
    assert "have a negative quantity" in result.describe()
    assert "quantity" not in result.rules.columns
    sqlmine.mine("sold", clickhouse.con, by="quantity", min_count=1, name="shop", replace=True)
    assert "quantity" in result.rules.columns
