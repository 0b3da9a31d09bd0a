import duckdb
import pytest
from click.testing import CliRunner
from helpers import TEXTBOOK, create_lines
from hypothesis import HealthCheck, settings

from sqlmine.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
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


@pytest.fixture
def cli():
    def run(*arguments, status=0, input=None):
        done = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return run
