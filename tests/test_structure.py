"""What docs/architecture.md says of the code."""

import ast
import inspect
import re
from importlib.metadata import version

import pytest
from helpers import ROOT, TEXTBOOK

import sqlmine
from sqlmine.cli import main, options
from sqlmine.engines.dialect import DIALECTS
from sqlmine.results.columns import BY_VIEW

PACKAGE, SQL = ROOT / "sqlmine", ROOT / "sql"
ARCHITECTURE = (ROOT / "docs/architecture.md").read_text()
MODULES = [path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE]


def test_a_folder_imports_only_those_that_are_listed_below_it():
    order = re.findall(r"^\| `(\w+)(?:/|\.py)` \|", ARCHITECTURE, re.MULTILINE)
    assert set(order) == {"errors", *(path.relative_to(PACKAGE).parts[0] for path in MODULES)}
    upwards = [
        (path.name, node.module)
        for path in MODULES
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("sqlmine.")
        if order.index(node.module.split(".")[1]) < order.index(path.relative_to(PACKAGE).parts[0])
    ]
    assert upwards == []


def test_sql_has_the_folders_of_the_package():
    folders = {path.name for path in SQL.iterdir()} - {"macros"}
    assert folders <= {path.name for path in PACKAGE.iterdir()}


def test_a_search_for_a_templates_name_finds_its_use():
    templates = list(SQL.rglob("*.sql"))
    code = "".join(path.read_text() for path in MODULES + templates)
    names = [path.relative_to(SQL).with_suffix("").as_posix() for path in templates]
    unused = [name for name in names if not re.search(rf"""["']{name}(\.sql)?["']""", code)]
    assert sorted(unused) == [f"macros/dialects/{name}" for name in DIALECTS]


def test_only_engines_ask_for_an_engines_name():
    asking = re.compile(rf"""(==|!=| in) [(\[]?["']({"|".join(DIALECTS)})["']""")
    files = [path for path in [*MODULES, *SQL.rglob("*.sql")] if "engines" not in path.parts]
    assert [path.name for path in files if asking.search(path.read_text())] == []


def test_the_files_that_the_page_names_exist():
    named = re.findall(r"`([\w/]+/[\w.]*)`", ARCHITECTURE)
    assert [
        name for name in named if not ((PACKAGE / name).exists() or (ROOT / name).exists())
    ] == []


def test_the_listed_columns_are_those_of_the_views():
    result = sqlmine.mine(TEXTBOOK, min_count=2, name="shop")
    assert {view: result.con.table(f"shop_{view}").columns for view in BY_VIEW} == BY_VIEW


def public_calls():
    for value in map(vars(sqlmine).get, sqlmine.__all__):
        members = vars(value).items() if inspect.isclass(value) else [("call", value)]
        yield from (call for name, call in members if name[0] != "_" and inspect.isfunction(call))


@pytest.mark.parametrize("call", list(public_calls()), ids=lambda call: call.__qualname__)
def test_help_explains_each_argument(call):
    explained = re.findall(r"^ +\**(\w+): \S", inspect.getdoc(call), re.MULTILINE)
    assert set(inspect.signature(call).parameters) - {"self", *explained} == set()


def test_help_groups_the_flags(cli):
    text = cli("mine", "--help").output
    assert re.findall(r"^(\w[\w ]+):$", text, re.MULTILINE) == list(options.SECTIONS)
    assert text.index("What to read") < text.index("--item") < text.index("What to find")
    assert text.index("Running:") < text.index("--help")
    flags = {flag.name for command in main.commands.values() for flag in command.params}
    assert set(" ".join(options.SECTIONS.values()).split()) - flags == {"help"}


def test_the_version(cli):
    assert sqlmine.__version__ == version("sqlmine")
    assert sqlmine.__version__ in cli("--version").output
