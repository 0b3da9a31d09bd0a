"""What was mined and what was left out, in words for a reader who has never run sqlmine."""

import os
import re
from collections.abc import Iterator

from sqlmine.engines.base import Row
from sqlmine.engines.quoting import as_query
from sqlmine.errors import listing
from sqlmine.output.report.excerpt import Excerpt
from sqlmine.results.summary import COLUMNS
from sqlmine.runtime.masking import masked

# The folders of a path that is a string in SQL.
_QUOTED_FOLDERS = re.compile(
    r"""(?<=['"])[^'"]*[/\\](?=[^'"/\\]*\.[a-z][\w.]*['"?]|' *(?:\|\||,))""", re.IGNORECASE
)
_ARGUMENTS = "|".join(name for name in COLUMNS if "_" in name)
_FOR_ANALYSTS = re.compile(rf"^(Inferred|Pass|If) |\w=|\b({_ARGUMENTS})\b")


def for_mailing(summary: Row) -> Row:
    """Without secrets, and with files by their name alone: folders name people and machines."""
    source, path = summary["source"], summary["reread_from"]
    is_file = path and not as_query(path) and re.search(r"[/\\]", path)
    # Of a glob, the folders that all its files share.
    folder = re.split(r"[*?[]", source.rstrip("/\\"))[0] if is_file else ""
    folder = re.sub(r"[^/\\]*$", "", folder)

    def shown(text: str) -> str:
        for spelling in (folder, os.path.expanduser(folder)):  # noqa: PTH111  (keeps the slash)
            text = text.replace(spelling, "")
        return _QUOTED_FOLDERS.sub("", masked(text))

    where, notes = summary["where"], list(map(shown, summary["source_notes"] or ()))
    return summary | {"source": shown(source), "where": where and shown(where), "notes": notes}


def remarks(summary: Row) -> list[str]:
    """The notes on the data, without their sentences on how to call sqlmine."""
    sentences = (re.split(r"(?<=\.) (?=[A-Z]|[a-z_]+[= ])", note) for note in summary["notes"])
    kept = (" ".join(s for s in note if not _FOR_ANALYSTS.search(s)) for note in sentences)
    return list(filter(None, kept))


def left_out(excerpt: Excerpt, summary: Row, names: dict[str, str]) -> list[str]:
    """Each is a kind of rule or of data that the result lacks. `names` has those of items' ids."""

    def named(argument: str) -> str:
        return listing([names.get(item, item) for item in summary[argument]])

    def kinds_of_rules() -> Iterator[str]:
        least, most = (end(run["min_count"] for run in excerpt.result.runs) for end in (min, max))
        by_segment = (
            f" to {most:,} baskets, depending on the segment" if most > least else " baskets"
        )
        if most > 1:
            yield f"rules in fewer than {least:,}{by_segment}"
        if summary["top_k"] in excerpt.rules_by_segment.values():
            each = " of a segment" if summary["by"] else ""
            yield f"all but the {summary['top_k']:,} commonest rules{each}"
        if summary["min_confidence"]:
            yield f"rules with a confidence under {summary['min_confidence'] * 100:g}%"
        if summary["min_lift"]:
            yield f"rules with a lift under {summary['min_lift']:g}"
        if summary["min_customers"]:
            yield f"rules of fewer than {summary['min_customers']:,} customers"
        caps = {"max_size": "", "max_antecedent": " on the left", "max_consequent": " on the right"}
        for cap, where in caps.items():
            if n := summary[cap]:
                yield f"rules with more than {n} item{'s' * (n > 1)}{where}"
        if summary["kind"] != "frequent":
            yield "rules whose items are part of a larger set that " + (
                "is just as common" if summary["kind"] == "closed" else "is common too"
            )
        if summary["across"]:
            yield f"rules whose two sides share a {summary['across']}"
        if summary["antecedent"]:
            yield f"rules with none of these on the left: {named('antecedent')}"
        if summary["consequent"]:
            yield f"rules that lead to anything but {named('consequent')}"

    def kinds_of_data() -> Iterator[str]:
        if summary["exclude"]:
            yield f"the items {named('exclude')}"
        if summary["max_basket_size"]:
            yield f"baskets of more than {summary['max_basket_size']:,} items"
        if summary["where"]:
            yield f"lines that do not meet {summary['where']}"

    return [*kinds_of_rules(), *kinds_of_data()]
