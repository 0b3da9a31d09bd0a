"""Runs the manual: `python` blocks, and the `$` lines of `console` blocks, in a page's order."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

PAGES = sorted([ROOT / "README.md", ROOT / "datasets/README.md", *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name(page):
    return str(page.relative_to(ROOT))


WAREHOUSES = ROOT / "docs/warehouses.md"


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.slow] * (page.stem in ("tutorial", "time")))
        for page in PAGES
        if BLOCK.search(page.read_text()) and page != WAREHOUSES
    ],
    ids=name,
)
def test_examples_run_and_print_what_is_shown(page, tmp_path, monkeypatch):
    run_examples(page, tmp_path, monkeypatch, {})


def test_the_warehouse_examples_run(postgres_url, clickhouse, spark, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_URL", postgres_url)
    run_examples(WAREHOUSES, tmp_path, monkeypatch, {"spark": spark.con, "client": clickhouse.con})


def run_examples(page, tmp_path, monkeypatch, variables):
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for language, block in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(block, variables)
            continue
        for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, *shown = example.splitlines()
            done = subprocess.run(command, shell=True, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            printed = [line.split() for line in (done.stderr + done.stdout).splitlines()]
            for line in shown:
                assert set(line) <= set("─. ") or line.split() in printed, (line, done)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_is_documented_and_every_call_is_run():
    import sqlmine

    manual = "".join(page.read_text() for page in PAGES)
    examples = "".join(block for _, block in BLOCK.findall(manual))
    kinds = [kind for kind in map(vars(sqlmine).get, sqlmine.__all__) if inspect.isclass(kind)]
    members = {name for kind in kinds for name in vars(kind) if name[0] != "_"}
    assert [name for name in members | set(sqlmine.__all__) if name not in manual] == []
    calls = members | {name for name in sqlmine.__all__ if name.islower()}
    assert sorted(name for name in calls if not re.search(rf"\.{name}\b", examples)) == []


def test_every_flag_is_documented():
    from sqlmine.cli import main

    reference = "".join(page.read_text() for page in PAGES)
    names = {option.opts[0] for command in main.commands.values() for option in command.params}
    flags = {name for name in names if name.startswith("--")}
    spelled = {flag: flag[2:].replace("-", "_") for flag in flags}
    assert [f for f in flags if f not in reference and f"`{spelled[f]}" not in reference] == []
