import csv
import json

import pytest
from helpers import ROOT

TEXTBOOK = ROOT / "datasets/textbook.csv"
COLUMNS = ["--basket", "basket", "--item", "item"]


def test_the_summary_goes_to_standard_error_and_the_table_to_standard_output(cli):
    done = cli(
        "mine", TEXTBOOK, "--min-support", "22%", "--min-confidence", "50%", "--order-by", "lift"
    )
    assert "9 baskets" in done.stderr
    assert "13 itemsets" in done.stderr
    assert "16 rules" in done.stderr
    header, _, *lines = done.stdout.splitlines()
    assert header.split() == ["rule", "count", "support", "confidence", "lift"]
    assert " ".join(lines[0].split()) == "I1, I2 => I5 2 22.22% 50.0% 2.25"


def test_json_is_strict_and_csv_holds_the_same_rules(cli):
    arguments = ["mine", TEXTBOOK, "--min-count", 1, "--format"]
    as_json = json.loads(cli(*arguments, "json").stdout, parse_constant=pytest.fail)
    as_csv = list(csv.DictReader(cli(*arguments, "csv").stdout.splitlines()))
    assert len(as_json) == 98
    assert [row["antecedent"] for row in as_json] == [json.loads(r["antecedent"]) for r in as_csv]
    assert {row["conviction"] for row in as_json if row["confidence"] == 1} == {"Infinity"}


def test_no_rules_is_an_empty_array_and_a_hint(cli):
    done = cli("mine", TEXTBOOK, "--min-support", 1, "--format", "json")
    assert json.loads(done.stdout) == []
    assert "highest support is 0.778" in done.stderr


def test_a_stored_result_from_mining_to_dropping(cli, db):
    def count(*arguments):
        return len(json.loads(cli(*arguments, "--db", db, "--format", "json").stdout))

    assert count("mine", "lines", *COLUMNS, "--min-count", 2, "--no-rules", "--name", "shop") == 13
    assert count("derive", "shop", "--min-confidence", 0.5, "--name", "sure") == 16
    assert count("rules", "sure", "--where", "confidence = 1") == 6
    assert count("itemsets", "shop", "--top", 4) == 4
    assert cli("list", "--db", db).stdout == "shop\nsure\n"
    cli("drop", "shop", "--db", db)
    assert cli("list", "--db", db).stdout == "sure\n"


def test_show_sql_prints_the_statements(cli):
    done = cli("mine", TEXTBOOK, "--min-count", 2, "--algorithm", "apriori", "--show-sql")
    assert "with candidates as" in done.stderr
    assert "select" not in done.stdout


def test_progress_gives_step_level_and_counts(cli):
    done = cli("mine", TEXTBOOK, "--min-count", 2, "--algorithm", "apriori", "--progress")
    assert "Apriori, level 2: 5 itemsets so far" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([TEXTBOOK, "--min-support", 5], 2, "for 5 baskets pass --min-count 5"),
        ([TEXTBOOK, "--min-support", "nan"], 2, "got nan"),
        ([TEXTBOOK, "--min-support", "lots"], 2, "'lots' is not a fraction"),
        ([TEXTBOOK, "--min-count", 1, "--name", "shop"], 2, "Add --db"),
        ([TEXTBOOK, "--min-count", 1, "--max-results", 5], 1, "With --min-count 6 it fits"),
        (["absent.csv", "--min-count", 1], 1, 'no table, view or file "absent.csv"'),
        (["lines", "--db", TEXTBOOK.parent / "README.md", "--min-count", 1], 1, "Cannot open"),
    ],
)
def test_errors_are_messages_with_flags_in_them(cli, arguments, status, message):
    done = cli("mine", *arguments, status=status)
    assert message in done.stderr
    assert done.stdout == ""


def test_a_slip_in_order_by_comes_before_the_replace_and_any_measure_will_do(cli, db):
    mine = ["mine", "lines", "--db", db, "--name", "shop", "--replace"]
    assert "jaccard" in cli(*mine, "--min-count", 4, "--order-by", "jaccard").stdout
    cli(*mine, "--min-count", 1, "--order-by", "lfit", status=2)
    assert len(json.loads(cli("itemsets", "shop", "--db", db, "--format", "json").stdout)) == 6


def test_the_users_own_text_is_never_respelled(cli, db):
    where = "kind='x' and top_k=1 and `min_count=2`"
    said = cli("mine", "lines", "--db", db, "--where", where, status=1).stderr
    assert f'--where "{where}" is not a condition' in said
    source = "select *, 1 as min_count from lines where min_count=1"
    said = cli("mine", source, "--db", db).stderr
    assert source in said
    assert "Set --min-support or --top-k" in said
