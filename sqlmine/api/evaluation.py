"""What evaluate() returns."""

from collections.abc import Sequence

lazy from plotly.graph_objects import Figure

from sqlmine.api.handle import AnswerHandle
from sqlmine.arguments.checks import check_choice, check_count
from sqlmine.errors import UsageError
from sqlmine.output.trend import MEASURES, draw_trend
from sqlmine.results.owner import Owner
from sqlmine.runtime.messages import message


class Evaluation(AnswerHandle):
    """Rules with their counts on other data. By week or by day, it is their trend."""

    def __init__(self, owner: Owner, table: str, order: Sequence[str], by: Sequence[str]) -> None:
        super().__init__(owner, table, order)
        self._by = by

    def plot(self, measure: str = "confidence", n: int = 8, where: str | None = None) -> Figure:
        """A Plotly figure with a line for each of the rules of highest leverage, over the segments.

        Args:
            measure: What the lines show: "confidence", "lift", "support" or "count".
            n: How many rules.
            where: A SQL condition on the columns, such as "rule like 'gin %'".
        """
        check_choice("measure", measure, MEASURES)
        check_count("n", n)
        if not self._by:
            raise UsageError(message('A trend needs segments. Evaluate with `by="week"` or so.'))
        rows = self.top(None, where=where) if where else self
        with self._owner.turn() as engine:
            return draw_trend(engine, rows._relation, self._by, self._order or self._by, measure, n)
