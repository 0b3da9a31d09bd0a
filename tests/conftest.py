import itertools
import os
import re

import duckdb
import pytest
import servers
import warehouses
from click.testing import CliRunner
from helpers import TEXTBOOK, create_lines
from hypothesis import HealthCheck, settings

from sqlmine.cli import main

# Servers are slow to answer, so `make test` repeats only these tests on PostgreSQL and ClickHouse.
CORE = ("test_oracle", "test_macros", "test_clickhouse")
OVER_CONNECT = ("test_applying", "test_docs", "test_engines", "test_leaks")
# These take long on Spark. CI runs them on the other engines.
REPEATS_ON_SPARK = re.compile(
    "went_through_pandas|serve_a_hold_out|one_shopper|equals_separate_runs|values_are_summed"
    "|as_it_was_mined|until_a_script_replaces|consequents_part|by_an_expression|never_meet"
    "|beats_chance|table_of_related|on_other_baskets|keep_their_type|with_the_rest|rest_on_many"
    "|columns_and_labels|customers_are_those|an_empty_feed|answers_as_it_does|a_printed_label"
    "|segments_labels_and_values|expected_counts_are|result_with_everything|every_combination"
    "|replace_keeps_a_users|counts_anew|substitutes_are|filled_lists|the_charts_show|a_trend_counts"
    "|edge_cases.spark-apriori|^(?!test_sequences_are).*spark-apriori]"
)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=22,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=["apriori", "fpgrowth"])
def algorithm(request):
    return request.param


@pytest.fixture
def con():
    """A database in memory, whose table `lines` holds the textbook example."""
    with duckdb.connect() as con:
        create_lines(con, TEXTBOOK)
        yield con


@pytest.fixture
def db(tmp_path):
    """The same, as a file that nobody has open."""
    path = tmp_path / "shop.duckdb"
    with duckdb.connect(path) as con:
        create_lines(con, TEXTBOOK)
    return path


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    """A missing program skips its tests, except in CI."""
    try:
        return (yield)
    except servers.Missing as missing:
        (pytest.fail if os.environ.get("SQLMINE_REQUIRE_ALL") else pytest.skip)(str(missing))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        variants = re.findall(r"\w+", item.name.partition("[")[2])
        engines = {*item.fixturenames, *variants}
        is_on_server = "clickhouse" in engines or "postgres" in variants
        if engines & {"spark", "browser"} or (is_on_server and item.path.stem not in CORE):
            item.add_marker(pytest.mark.slow)
        if "spark" in engines and REPEATS_ON_SPARK.search(item.name):
            item.add_marker(pytest.mark.exhaustive)


@pytest.fixture(scope="session")
def postgres_cluster():
    with servers.postgres(fsync="off", wal_level="logical") as url:
        yield url, itertools.count()


@pytest.fixture
def postgres_url(postgres_cluster):
    """A new database, and a role with no special rights that may create tables in it."""
    import psycopg

    url, numbers = postgres_cluster
    name = f"shop_{next(numbers)}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"create role {name} login")
        admin.execute(f"create database {name} owner {name}")
    return url.replace("postgres@/postgres", f"{name}@/{name}")


@pytest.fixture
def postgres(postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as con:
        warehouse = warehouses.Postgres(con)
        warehouse.create_lines(TEXTBOOK)
        yield warehouse


@pytest.fixture(scope="session")
def clickhouse_server():
    with servers.clickhouse() as url:
        yield url, itertools.count()


@pytest.fixture
def clickhouse(clickhouse_server):
    """A client of its own, in a new database."""
    import clickhouse_connect

    url, numbers = clickhouse_server
    with clickhouse_connect.get_client(dsn=url) as client:
        client.command(f"create database {(name := f'shop_{next(numbers)}')}")
        client.database = name
        warehouse = warehouses.ClickHouse(client)
        warehouse.create_lines(TEXTBOOK)
        yield warehouse
        client.command(f"drop database {name} sync")


@pytest.fixture
def bigquery():
    servers.require("zetasql")
    from bigquery import BigQuery

    warehouse = BigQuery()
    warehouse.create_lines(TEXTBOOK)
    return warehouse


@pytest.fixture(scope="session")
def spark_sessions():
    """A classic session, and one over Spark Connect, in one Java process."""
    # On tiny tables, planning and compiling are all the time there is.
    quick = {
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.artifact.isolation.enabled": "false",
        "spark.sql.autoBroadcastJoinThreshold": -1,
        "spark.sql.maxPlanStringLength": 0,
        "spark.sql.ui.explainMode": "simple",
        "spark.sql.ui.retainedExecutions": 1,
        "spark.ui.retainedJobs": 10,
        "spark.ui.retainedStages": 10,
        "spark.shuffle.compress": "false",
        "spark.broadcast.compress": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    with servers.spark_with_connect(**quick) as (classic, connect):
        sessions = {"classic": classic, "connect": connect()}
        for session in sessions.values():
            session.catalog.listTables = with_generated_code(session, session.catalog.listTables)
        yield sessions


def with_generated_code(session, call):
    """Spark's interpreter, which is the quicker on tiny tables, cannot list a catalog."""

    def generating(*arguments):
        session.conf.set("spark.sql.codegen.factoryMode", "FALLBACK")
        try:
            return call(*arguments)
        finally:
            session.conf.set("spark.sql.codegen.factoryMode", "NO_CODEGEN")

    return generating


@pytest.fixture
def spark(spark_sessions, request):
    """A test can ask for a kind of session, and SQLMINE_SPARK sets one for all that do not."""
    usual = "connect" if request.path.stem in OVER_CONNECT else "classic"
    kind = getattr(request, "param", None) or os.environ.get("SQLMINE_SPARK", usual)
    warehouse = warehouses.Spark(spark_sessions[kind])
    warehouse.create_lines(TEXTBOOK)
    yield warehouse
    warehouse.clear()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = servers.program("chromium", "install Chromium to test the report")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def duck(con):
    return warehouses.DuckDB(con)


@pytest.fixture(params=["duck", "postgres", "clickhouse", "spark"])
def warehouse(request):
    """Each engine, with the textbook example as `lines`."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def cli():
    def run(*arguments, status=0, input=None):
        done = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return run


@pytest.fixture
def save(tmp_path):
    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
