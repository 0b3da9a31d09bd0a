"""From a URL or a client to an engine."""

import inspect
import re
from typing import Any

import clickhouse_connect
from clickhouse_connect.driver.exceptions import ClickHouseError

from sqlmine.engines.clickhouse.engine import ClickHouse
from sqlmine.errors import SqlmineError, UsageError

_ANSWER_SECONDS = 24 * 3600  # the client's own limit is five minutes


def open_clickhouse(given: Any) -> ClickHouse:
    if isinstance(given, str):
        return ClickHouse(_connect(given), owned=True)
    if inspect.iscoroutinefunction(given.command):
        raise UsageError("con is a client from clickhouse_connect.get_client, not an async one.")
    return ClickHouse(given, owned=False)


def _connect(url: str) -> Any:
    over_http = {"send_receive_timeout": _ANSWER_SECONDS} if url.startswith("clickhouse") else {}
    try:
        return clickhouse_connect.get_client(dsn=url, **over_http)  # type: ignore[arg-type]
    except (ValueError, TypeError, ClickHouseError) as error:
        # A URL that is cut in the wrong place shows a part of its password as the host or the port.
        is_clear = isinstance(error, ClickHouseError) and not re.search(r"://.*[/?#@].*@", url)
        reason = str(error) if is_clear else "Check the URL, and percent-encode its password."
        raise SqlmineError(f"Cannot connect to ClickHouse. {reason}") from None
