"""From a URL or a client to an engine."""

import inspect
import re
from typing import Any
from urllib.parse import parse_qsl, urlencode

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
    try:
        return clickhouse_connect.get_client(**_arguments(url))
    except ImportError:
        raise SqlmineError("This connection needs chdb. Run: pip install chdb") from None
    except (ValueError, TypeError, ClickHouseError) as error:
        # A URL that is cut in the wrong place shows a part of its password as the host or the port.
        is_clear = isinstance(error, ClickHouseError) and not re.search(r"://.*[/?#@].*@", url)
        reason = str(error) if is_clear else "Check the URL, and percent-encode its password."
        raise SqlmineError(f"Cannot connect to ClickHouse. {reason}") from None


def _arguments(url: str) -> dict[str, Any]:
    """The client reads most of its options from the URL's query, but not these two."""
    if url.lower().startswith("chdb"):
        return {"dsn": url}
    address, _, query = url.partition("?")
    options = dict(parse_qsl(query))
    secure, timeout = options.pop("secure", False), options.pop("session_timeout", None)
    return {
        "dsn": f"{address}?{urlencode(options)}",
        "secure": secure,
        "settings": {"session_timeout": timeout} if timeout else {},
        "send_receive_timeout": _ANSWER_SECONDS,
    }
