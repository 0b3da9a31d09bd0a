"""The few rules to read first: where they are ranked, and the table that holds them."""

from collections.abc import Mapping
from functools import partial

import pyarrow as pa

from sqlmine.analysis.asked import asked_codes
from sqlmine.analysis.expectation import PlainLines
from sqlmine.analysis.ranking import Question, Relations, ranks_of
from sqlmine.analysis.significance import ALPHA, SearchSpace
from sqlmine.engines.one_task import Job, Task, one_task
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.results.contents import Contents

_MOST_NAMED = 2000  # ids in one statement
_RANKS = pa.schema(
    dict.fromkeys(["antecedent_id", "consequent_id", "rank", "place"], pa.int64())
    | dict.fromkeys(["expected_count", "p_value", "adjusted_p_value"], pa.float64())
    | {"is_adjusted": pa.bool_()}
)


def highlights_of(work: Workspace, result: Contents) -> str:
    return result.tables.picks(work, lambda: find_highlights(work, result))


def find_highlights(work: Workspace, result: Contents) -> Table:
    with work.step() as keep:
        with one_task(work) as task:
            select = select_highlights(work, result, task)
        keep.append(work.store_select("picks", select))
    return keep[0]


def select_highlights(work: Workspace, result: Contents, task: Task) -> str:
    """Rules with a `rank` in their segment. Those that stand out among all have a `place` too."""
    ranks = _ranks(work, result, task) if result.summary["rules"] else None
    antecedents = None  # naming them spares the engine the text of all other rules
    if ranks and ranks.arrow and ranks.rows <= _MOST_NAMED:
        antecedents = ranks.arrow["antecedent_id"].to_pylist()
    return work.engine.render(
        "analysis/highlights/5_picked",
        rules=result.parts.rules,
        ranks=ranks,
        antecedents=antecedents,
        features=result.features,
        has_baskets=bool(result.tables.lines),
        alpha=ALPHA,
    )


def _ranks(work: Workspace, result: Contents, task: Task) -> Table:
    tables = result.tables
    lines = PlainLines.of(tables.lines) if tables.lines else None
    relations = Relations(result.parts.rules, tables.counted_itemsets, result.parts.items, lines)
    question = Question(
        result.features,
        SearchSpace.of(result),
        [code for codes in asked_codes(work, result) for code in codes or ()],
        tables.rules_have_sizes,
        tables.rules_can_be_turned,
    )
    if not (lines and task.reserve(tables.rows, lines.relation)):
        with work.step():
            ranks = ranks_of(work, relations, question)
        return work.expose_arrow("ranks", ranks)
    subquery = partial(work.engine.subquery, features=result.features)
    inputs = {
        "rules": subquery("analysis/highlights/task/rules", rules=relations.rules),
        "itemsets": f"(select id, codes, count from {relations.itemsets} as itemsets)",
        "numbered": subquery(
            "analysis/highlights/task/numbered", lines=lines, items=relations.items
        ),
    }
    return Table(task.add(Job(inputs, partial(_ranks_in_task, question), _RANKS)))


def _ranks_in_task(question: Question, work: Workspace, inputs: Mapping[str, str]) -> pa.Table:
    numbered, by_segment = inputs["numbered"], bool(question.features.by)
    keys = ["segment", "key_1"] if by_segment else ["key_1"]
    relations = Relations(
        inputs["rules"],
        inputs["itemsets"],
        items=f"(select * from {numbered} where code is not null)",
        lines=PlainLines(f"(select * from {numbered} where code is null)", keys, by_segment),
    )
    return ranks_of(work, relations, question)
