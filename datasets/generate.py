"""Generates the order lines of an imaginary grocer, at any size. The seed fixes every row.

python -m datasets.generate orders.parquet --baskets 1000000 --products 20000
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

SHELVES = {
    "dairy": "milk, yogurt, butter, eggs, cheddar, cream, parmesan, mozzarella",
    "bakery": "bread, rolls, bagels, croissants, burger buns, tortillas, muffins, pizza dough",
    "produce": "bananas, apples, tomatoes, onions, carrots, avocados, limes, basil",
    "drinks": "water, coffee, orange juice, cola, tea, beer, gin, tonic",
    "pantry": "rice, sugar, pasta, flour, tomato sauce, salsa, yeast, ketchup",
    "meat": "chicken, ham, bacon, sausages, ground beef, salmon, turkey, tuna",
    "snacks": "chocolate, crisps, biscuits, peanuts, tortilla chips, popcorn, raisins, crackers",
    "household": "paper towels, soap, batteries, foil, nappies, baby wipes, candles, charcoal",
}
# Products that are bought together, and the share of baskets that set out to buy them.
PLANTED = {
    ("pasta", "tomato sauce", "parmesan"): 0.05,
    ("flour", "yeast"): 0.04,
    ("gin", "tonic", "limes"): 0.03,
    ("burger buns", "ground beef", "ketchup"): 0.03,
    ("nappies", "baby wipes"): 0.03,
    ("tortilla chips", "salsa", "avocados"): 0.025,
}
# An order with the first is often followed, within so many days, by its customer's with the second.
FOLLOW_UP, FOLLOW_UP_DAYS = ("charcoal", "sausages"), 10
STORES = ["Central", "Harbour", "Hillside", "Airport", "Old Town"]
_CHUNK_BASKETS = 500_000
_TAKEN = 0.85  # the chance that a shopper takes each product of a pattern


def catalogue(products: int, rng: np.random.Generator) -> pa.Table:
    """Products by falling popularity. Past the named ones come their numbered varieties."""
    shelves = [[(name, shelf) for name in names.split(", ")] for shelf, names in SHELVES.items()]
    named = [product for row in zip(*shelves, strict=True) for product in row]
    if products < len(named):
        raise ValueError(f"products is at least {len(named)}; got {products}.")
    varieties, kinds = np.divmod(np.arange(products), len(named))
    names, categories = np.array(named)[kinds].T
    suffixes = np.where(varieties > 0, np.char.add(" no. ", (varieties + 1).astype(str)), "")
    return pa.table(
        {
            "product_id": np.arange(1, products + 1, dtype=np.int32),
            "product": np.char.add(names, suffixes),
            "category": categories,
            "price": (np.round(rng.lognormal(3.3, 0.6, products)) * 10 + 9) / 100,
        }
    )


def order_lines(
    baskets: int, products: int = 64, mean_size: float = 4, seed: int = 0, customers: int = 0
) -> Iterator[pa.Table]:
    """Chunks of (order_id, store, day, product_id, product, category, price), by order.

    With so many customers, there is a customer_id too, and the rest stays the same.
    """
    rng, of_customers = np.random.default_rng(seed), np.random.default_rng([seed, 1])
    shop = catalogue(products, rng)
    position = {name: at for at, name in enumerate(shop["product"][:64].to_pylist())}
    popularity = np.cumsum(1 / (np.arange(products) + 4))
    for first in range(0, baskets, _CHUNK_BASKETS):
        count = min(_CHUNK_BASKETS, baskets - first)
        sizes = 1 + rng.negative_binomial(2, 2 / (1 + mean_size), count)
        orders = [np.repeat(np.arange(count), sizes)]
        bought = [np.searchsorted(popularity, rng.random(sizes.sum()) * popularity[-1])]
        for pattern, share in PLANTED.items():
            shoppers = np.flatnonzero(rng.random(count) < share)
            for name in pattern:
                orders.append(shoppers[rng.random(len(shoppers)) < _TAKEN])
                bought.append(np.full(len(orders[-1]), position[name]))
        lines = np.sort(np.concatenate(orders) * products + np.concatenate(bought))
        order, product = np.divmod(lines[np.diff(lines, prepend=-1) > 0], products)
        days = np.datetime64("2026-01-01") + (first + np.arange(count)) * 365 // baskets
        stores = np.minimum(rng.geometric(0.35, count), len(STORES)) - 1
        columns = {
            "order_id": (first + order + 1).astype(np.int32),
            "store": pa.array(STORES).take(stores[order]),
            "day": days[order],
        }
        columns |= {name: shop[name].take(product) for name in shop.column_names}
        if customers:
            owners = of_customers.integers(1, customers + 1, count, np.int32)
            earlier, later = (order[product == position[name]] for name in FOLLOW_UP)
            _plant_follow_ups(owners, days, earlier, later, of_customers)
            columns["customer_id"] = owners[order]
        yield pa.table(columns)


def _plant_follow_ups(
    customers: np.ndarray,
    days: np.ndarray,
    earlier: np.ndarray,
    later: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Give some of the later orders to the customers of earlier ones."""
    first = np.searchsorted(days[later], days[earlier], "right")
    stop = np.searchsorted(
        days[later], days[earlier] + np.timedelta64(FOLLOW_UP_DAYS, "D"), "right"
    )
    is_followed = (first < stop) & (rng.random(len(earlier)) < _TAKEN)
    chosen = later[rng.integers(first[is_followed], stop[is_followed])]
    customers[chosen] = customers[earlier[is_followed]]


def main() -> None:
    parser = argparse.ArgumentParser(description="Write synthetic order lines.")
    parser.add_argument("path", type=Path, help="a .csv or .parquet file")
    parser.add_argument("--baskets", type=int, default=1500)
    parser.add_argument("--products", type=int, default=64)
    parser.add_argument("--mean-size", type=float, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--customers", type=int, default=0, help="adds the column customer_id")
    arguments = vars(parser.parse_args())
    path = arguments.pop("path")
    chunks = order_lines(**arguments)
    first = next(chunks)
    writer = pyarrow.parquet.ParquetWriter if path.suffix == ".parquet" else pyarrow.csv.CSVWriter
    with writer(path, first.schema) as file:
        file.write_table(first)
        for chunk in chunks:
            file.write_table(chunk)


if __name__ == "__main__":
    main()
