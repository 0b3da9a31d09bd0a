"""Small made-up files of the kinds that users bring. inputs/cases.json has the right answers."""

import json
import re
import runpy

import pytest
from helpers import ROOT, as_flags, item_counts, summary

import sqlmine

INPUTS = ROOT / "tests/inputs"
CASES = json.loads((INPUTS / "cases.json").read_text("utf-8"))
# Where the data proves no reading, what the refusal says. Every other case must be read.
REFUSED = {
    "attributes_no_header.data": r"Line 1 .* looks like data.*(header=False|--no-header)",
    "date_nul.csv": "a NUL on line 3",
    "date_serial.csv": '"day" holds numbers, not dates',
    "enc_cp1250_czech.csv": r"(?s)encoding of .* is uncertain.*windows-1250.  .*řízek",
    "enc_cp1250_polish.csv": r"(?s)encoding of .* is uncertain.*windows-1250.  .*masło",
    "enc_cp1252_capitals.csv": r"(?s)encoding of .* is uncertain.*1252.  (BRÖTCHEN|KÄSE)",
    "enc_cp932_halfwidth.csv": "encoding of .* is uncertain",
    "enc_gbk_short.csv": r"(?s)encoding of .* is uncertain.*gb18030.  啤酒",
    "lines_words_spaces.txt": 'No separator was found.*separator.+" "',
}


def name(case):
    return case["file"]


@pytest.mark.parametrize("case", CASES, ids=name)
def test_from_python(case):
    path = INPUTS / case["file"]
    source = runpy.run_path(path)["source"] if path.suffix == ".py" else path
    if path.name in REFUSED:
        with pytest.raises(sqlmine.SqlmineError, match=REFUSED[path.name]):
            sqlmine.mine(source, **case["arguments"])
        return
    result = sqlmine.mine(source, **case["arguments"])
    assert summary(result)["baskets"] == case["baskets"]
    assert item_counts(result) == case.get("items", {"tea": 3, "jam": 2, "milk": 2, "bun": 1})


@pytest.mark.parametrize("case", [c for c in CASES if not name(c).endswith(".py")], ids=name)
def test_from_the_command_line(case, cli):
    command = ["mine", INPUTS / case["file"], *as_flags(case["arguments"])]
    if case["file"] in REFUSED:
        assert re.search(REFUSED[case["file"]], cli(*command, status=1).stderr)
    else:
        assert cli(*command).stderr.startswith(f"{case['baskets']} baskets")
