"""What a column's title suggests that it holds."""

import re

from sqlmine.sources.source import plain

_ID = r"id|no\.?|nr\.?|num|number|key|code|#"
_BASKET = re.compile(
    r"(sales )?(order|invoice|transaction|trans|txn|basket|receipt|session|ticket|cart|bill)"
    rf" ?({_ID})?|tid"
)
_PRODUCT = r"(line ?item|item|product|article|goods|stock)s? ?"
_ITEM_ID = re.compile(rf"{_PRODUCT}({_ID}|sku)|sku ?({_ID})?")
_ITEM_NAME = re.compile(rf"{_PRODUCT}(name|title|description|desc)?|(sku )?(description)|sku name")
_ITEM_LIST = re.compile(rf"{_PRODUCT}list")
_NUMBERED_ITEM = re.compile(r"(item|product|article|sku) ?\d+")
_CUSTOMER = re.compile(rf"(customer|member|household|client|user|shopper|card) ?({_ID})?")
_TIME = re.compile(r"(.* |order|invoice|event)?(date ?time|time ?stamp|date|time|day)|.* at")
_INDEX = re.compile(r"|id|index|unnamed: \d+|index level \d+|level \d+")
_ANY_ID = re.compile(r"row( labels)?|.* id")


def names_basket(title: str) -> bool:
    return _matches(_BASKET, title)


def names_item(title: str) -> bool:
    return names_item_id(title) or names_item_name(title) or _matches(_ITEM_LIST, title)


def names_item_id(title: str) -> bool:
    return _matches(_ITEM_ID, title)


def names_item_name(title: str) -> bool:
    return _matches(_ITEM_NAME, title)


def names_numbered_item(title: str) -> bool:
    return _matches(_NUMBERED_ITEM, title)


def names_customer(title: str) -> bool:
    return _matches(_CUSTOMER, title)


def names_time(title: str) -> bool:
    return _matches(_TIME, title)


def names_index(title: str) -> bool:
    """As frames call theirs when they are saved."""
    return _matches(_INDEX, title)


def names_some_id(title: str) -> bool:
    return (
        names_index(title)
        or names_basket(title)
        or names_customer(title)
        or _matches(_ANY_ID, title)
    )


def _matches(pattern: re.Pattern[str], title: str) -> bool:
    return pattern.fullmatch(plain(title.replace("-", " "))) is not None
