"""Files as people really save them."""

import gzip
import io
import json
import re
import unicodedata
import zipfile

import openpyxl
import oracle
import pyarrow.parquet
import pytest
from helpers import found, itemsets_of, summary

import sqlmine
from sqlmine.output import sheets

BASKETS = [["crème fraîche", "thé vert", "007"], ["thé vert"], ["007", "7"], ["7", "thé vert"]] * 3
EXPECTED = oracle.mine(BASKETS)
ROWS = [f"{at},{item},{at}.5" for at, basket in enumerate(BASKETS) for item in basket]
TABLE = "\n".join(["Order ID,Item,Price", *ROWS, ""])
LINES = "".join(",".join(basket) + "\n" for basket in BASKETS)
COLUMNS = {"basket": "Order ID", "item": "Item"}


def zipped(text):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in ("export/orders.txt", "__MACOSX/export/._orders.txt", "README.txt"):
            archive.writestr(name, text)
    return content.getvalue()


SAVED = {
    "plain": str.encode,
    "semicolons and decimal commas": lambda t: t.replace(",", ";").replace(".", ",").encode(),
    "tabs": lambda t: t.replace(",", "\t").encode(),
    "declared separator": lambda t: ("sep=|\n" + t.replace(",", "|")).encode(),
    "BOM": lambda t: t.encode("utf-8-sig"),
    "UTF-16": lambda t: t.encode("utf-16"),
    "Windows": lambda t: t.replace("\n", "\r\n").encode(),
    "decomposed accents": lambda t: unicodedata.normalize("NFD", t).encode(),
    "no-break spaces": lambda t: t.replace("thé vert", "thé\xa0vert", 2).encode(),
    "comments": lambda t: ("#made by a till\n# " + 'shop "12"\n' + t + "# the end\n").encode(),
    "zip": zipped,
    "mixed line ends": lambda t: t.replace("\n", "\r", 2).replace("\n", "\r\n", 2).encode(),
    "gzip": lambda t: gzip.compress(t.encode()),
    "padded": lambda t: t.replace("\n", ",,\n").encode(),
    "spaces": lambda t: t.replace(",", "\xa0 ,  ").encode(),
    "quoted": lambda t: ('"' + t.replace(",", '","').replace("\n", '"\n"') + '"').encode(),
    "empty rows": lambda t: ("\n" + t.replace("\n", "\n\n,,\n \n", 3)).encode(),
    "no last line end": lambda t: t.rstrip().encode(),
}


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize(
    ("text", "arguments"),
    [(TABLE, COLUMNS), (TABLE, {}), (LINES, {})],
    ids=["named", "inferred", "lines"],
)
def test_a_variant_gives_the_result_of_the_clean_file(save, how, text, arguments):
    result = sqlmine.mine(save(SAVED[how](text)), **arguments, min_count=1)
    assert found(result) == EXPECTED
    assert summary(result).items() >= {"baskets": 12, "rows_left_out": 0}.items()


@pytest.mark.parametrize("arguments", [COLUMNS, {}])
@pytest.mark.parametrize(
    "text",
    [
        "Sales report\n\n" + TABLE,
        '"Sales,\nfirst quarter",,\n,,\n' + TABLE,
        TABLE.replace("Order ID,Item", " ORDER_ID , item"),
        TABLE.replace("\n7,", "\nOrder ID,Item,Price\n7,", 1),
        TABLE.replace(",1.5\n", "\n").replace("2.5", '"two\nlines"'),
    ],
    ids=["title", "padded title", "other case", "header again", "ragged"],
)
def test_tables_with_more_or_less_around_them(save, text, arguments):
    assert found(sqlmine.mine(save(text), **arguments, min_count=1)) == EXPECTED


@pytest.mark.parametrize(
    ("item", "encoding"),
    [("全脂牛奶和面包", "gbk"), ("jalapeño", "cp1252")],
)
def test_an_encoding_is_seen_however_late_it_shows(save, item, encoding):
    path = save(("order,item\n" + "1,milk\n" * 700_000 + f"2,{item}\n").encode(encoding))
    with pytest.raises(sqlmine.SqlmineError, match="is uncertain") as refusal:
        sqlmine.mine(path, min_count=1)
    offered = re.search(f'encoding="(.*)"  {item.split()[0]}', str(refusal.value))[1]
    assert (item,) in itemsets_of(sqlmine.mine(path, encoding=offered, min_count=1))


def test_an_encoding_that_chardet_is_sure_of_is_shown_with_a_word(save):
    result = sqlmine.mine(
        save("order,item\n1,молоко и хлеб\n1,молоко и хлеб\n".encode("cp1251")), min_count=1
    )
    assert itemsets_of(result) == {("молоко и хлеб",): 1}
    assert "has the word молоко" in result.describe()


@pytest.mark.parametrize("arguments", [{"item": "items"}, {"item": "items", "separator": ";"}])
def test_a_separator_that_the_header_lacks_is_inside_the_cells(save, arguments):
    path = save("items\n" + LINES.replace(",", ";"))
    assert found(sqlmine.mine(path, **arguments, min_count=1)) == EXPECTED


@pytest.mark.parametrize("line", [" 1,a b", "1 ,a b", "1, a b", "1,a b ", "1,a b\t", "1,a b \r"])
def test_one_padded_cell_in_a_plain_file_is_trimmed(save, line):
    result = sqlmine.mine(save(f"order,item\n1,c\n{line}\n2,a b"), min_count=1)
    assert itemsets_of(result) == {("a b",): 2, ("c",): 1, ("a b", "c"): 1}


@pytest.mark.parametrize("top", ["", "Report\n\n", "Shop,Central\nDay,Monday\n"])
@pytest.mark.parametrize(("no", "yes"), [("False", "True"), ("no", "yes"), ("0", "1")])
def test_a_onehot_file_with_an_index_is_not_taken_for_basket_lines(save, top, no, yes):
    items = sorted({item for basket in BASKETS for item in basket})
    flags = [",".join(yes if item in basket else no for item in items) for basket in BASKETS]
    text = f"{top},{','.join(items)}\n" + "".join(f"{at},{row}\n" for at, row in enumerate(flags))
    assert found(sqlmine.mine(save(text + "Total,3,6,6,9\n"), min_count=1)) == EXPECTED


@pytest.mark.parametrize("mark", [",", "~", "\t"])
def test_a_separator_that_the_header_holds_parts_the_columns(save, mark):
    path = save(f'order{mark}item\n1{mark}"cheese{mark} blue"\n1{mark}tea\n')
    result = sqlmine.mine(path, item="item", separator=mark, min_count=1)
    assert itemsets_of(result)[(f"cheese{mark} blue", "tea")] == 1


def test_a_long_file_without_a_header_loses_no_row(save):
    path = save("1,a\n1,b\n2,a\n2,b\n")
    with pytest.raises(sqlmine.SqlmineError, match="header=False"):
        sqlmine.mine(path, basket="1", item="a")
    result = sqlmine.mine(path, basket="column1", item="column2", header=False)
    assert itemsets_of(result)[("a", "b")] == 2


def test_a_long_file_sorted_by_item_is_not_taken_for_lists(save):
    names = ("cheese, blue", "wine, red")
    path = save(
        "order,item\n" + "".join(f'{at},"{name}"\n' for name in names for at in range(1200))
    )
    assert itemsets_of(sqlmine.mine(path))[names] == 1200


@pytest.mark.parametrize(
    "text",
    [
        "order,items\n" + "".join(f'{at},"{{{",".join(b)}}}"\n' for at, b in enumerate(BASKETS)),
        "order,item1,item2,item3\n"
        + "".join(f"{at},{','.join(b)}\n" for at, b in enumerate(BASKETS)),
        TABLE + "Total,,99.5\n",
    ],
    ids=["PostgreSQL arrays", "a column for each position", "a total"],
)
def test_other_exports(save, text):
    result = sqlmine.mine(save(text), min_count=1)
    assert (found(result), summary(result)["baskets"]) == (EXPECTED, 12)


def test_encoding_overrides_the_guess_and_a_wrong_one_names_the_line(save):
    path = save(TABLE.encode("mac_roman"))
    assert found(sqlmine.mine(path, encoding="mac_roman", min_count=1)) == EXPECTED
    with pytest.raises(sqlmine.SqlmineError, match=r"Line 2 of .* is not utf-8"):
        sqlmine.mine(path, encoding="utf-8", min_count=1)


@pytest.mark.parametrize("before", [0, 2000])
@pytest.mark.parametrize(
    ("line", "message"),
    [("9,salt, coarse,1.0", "has 4 cells"), ("9", "has 1 cells"), ('9,"salt,1.0', "has a quote")],
)
def test_a_malformed_line_is_an_error_with_its_number(save, line, message, before):
    text = 'Order ID,Item,Price\n\n0,"a\nb",1\n' + "1,tea,1\n" * before + f"{line}\n2,tea,1\n"
    with pytest.raises(sqlmine.SqlmineError, match=f"Line {before + 5} of .*data.csv {message}"):
        sqlmine.mine(save(text), **COLUMNS, min_count=1)


@pytest.mark.parametrize(
    "text",
    [
        "1,milk\n1,tea\n2,milk\n",
        "1,5\n1,6\n2,5\n",
        "1,milk,fresh\n1,tea,\n2,milk,\n",
        "kunde,ware,notiz\n1,milk,fresh\n1,tea\n2,milk\n",
        "Bericht\nkunde,ware\n1,5\n5,1\n",
    ],
)
def test_a_long_file_is_never_taken_for_basket_lines(save, text):
    with pytest.raises(sqlmine.SqlmineError, match="Pass one of"):
        sqlmine.mine(save(text), min_count=1)


@pytest.mark.parametrize("top", ["items\n", "Shop baskets\n\n"])
def test_a_header_is_never_taken_for_a_basket(save, top):
    path = save(top + LINES)
    with pytest.raises(sqlmine.SqlmineError, match=r"Line 1 .*header=True"):
        sqlmine.mine(path, layout="lines", min_count=1)
    assert found(sqlmine.mine(path, header=True, min_count=1)) == EXPECTED
    assert summary(sqlmine.mine(path, header=False, min_count=1))["baskets"] == 13
    assert found(sqlmine.mine(save("Item 1,Item 2,Item 3\n" + LINES), min_count=1)) == EXPECTED


@pytest.mark.parametrize("min_count", [1, 99])
@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "is empty"),
        ("\n,,\n", "a.csv", "is empty"),
        ("order_id,item\n", "a.csv", "header and no rows"),
        (bytes(range(256)) * 9, "a.csv", "is not text"),
        (gzip.compress(TABLE.encode(), mtime=0)[:-20], "a.csv.gz", "damaged gzip"),
        (TABLE, "a.parquet", "as parquet"),
        (TABLE, "a.xlsx", "as a workbook"),
        ('{"order": 1, "item": "a"}\n{"order": 1, "item"', "a.jsonl", "as json"),
        ('[{"order": 1, "item": "a"}, {"order": 1, "item": 2}]', "a.json", "mixed types"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_with_nothing_to_mine(save, content, name, message, min_count):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.mine(save(content, name), min_count=min_count)


def test_a_folder_a_glob_and_a_name_that_looks_like_one(save, tmp_path):
    with pytest.raises(sqlmine.SqlmineError, match=r"is a folder.*\*\.csv"):
        sqlmine.mine(tmp_path, min_count=1)
    save("\n".join(["Order ID,Item,Price", *ROWS[:9]]), "part1.csv")
    swapped = (";".join(row.split(",")[1::-1]) for row in ROWS[9:])
    save("\n".join(["ITEM;order id", *swapped]).encode("utf-16"), "part2.csv")
    assert found(sqlmine.mine(str(tmp_path / "part*.csv"), min_count=1)) == EXPECTED
    assert found(sqlmine.mine(save(TABLE, "part[1].csv"), min_count=1)) == EXPECTED


@pytest.mark.parametrize(
    ("cells", "where"),
    [
        (["9", "10", "-1"], "x > 9"),
        (["9,5", "1.000,25", "0,5"], "x > 10"),
        (["9.5", "1,000.25", "0.5"], "x > 10"),
        (["13.01.2026", "02.03.2026", "1.2.2026"], "x >= '2026-03-01'"),
        (["1/13/2026 8:26", "3/2/2026 9:00", "2/1/2026 0:00"], "month(x) = 3"),
        (["2026-01-13", "2026-03-02", "2026-02-01"], "x >= '2026-03-01'"),
        (["01/02/2026", "02/03/2026", "01/01/2026"], "month(strptime(x, '%d/%m/%Y')) = 3"),
        (["9", "10", "2"], "x like '1%'"),
        (["7", "007", "1"], "x = '007'"),
    ],
)
def test_where_sees_numbers_and_dates_in_a_text_file(save, cells, where):
    text = "order;item;x\n" + "".join(f"1;0{at};{cell}\n" for at, cell in enumerate(cells))
    assert itemsets_of(sqlmine.mine(save(text), item="item", where=where, min_count=1)) == {
        ("01",): 1
    }


@pytest.mark.parametrize(("cell", "cause"), [("01/02/2026", "day first"), ("1.234", "thousands")])
def test_where_does_not_guess_what_can_be_read_two_ways(save, cell, cause):
    with pytest.raises(sqlmine.SqlmineError, match=f"{cell}, can be .*{cause}"):
        sqlmine.mine(save(f"order;item;x\n1;a;{cell}\n1;b;{cell}"), where="x > x", min_count=1)


def test_a_workbook_with_a_title_and_several_sheets(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes", "Author"])
    orders = workbook.create_sheet("Orders")
    for record in [[], ["Sales"], [], *(line.split(",") for line in TABLE.splitlines())]:
        orders.append([None, *record])
    workbook.save(path := tmp_path / "shop.xlsx")
    for arguments in [{"sheet": "orders"}, {"sheet": 2}, COLUMNS, {}]:
        assert found(sqlmine.mine(path, **arguments, min_count=1)) == EXPECTED
    workbook.copy_worksheet(orders)
    workbook.save(path)
    for arguments in [{}, {"sheet": "Sales"}]:
        with pytest.raises(sqlmine.SqlmineError, match="Its sheets: Sheet, Orders"):
            sqlmine.mine(path, **arguments, min_count=1)


@pytest.mark.parametrize(
    "content", [LINES.encode("utf-16"), gzip.compress(TABLE.encode(), mtime=0), json.dumps(BASKETS)]
)
def test_standard_input(cli, content):
    done = cli("mine", "-", "--min-count", 1, "--format", "json", input=content)
    assert len(json.loads(done.stdout)) == len(EXPECTED[1])


HOSTILE = ["=1+1", "{=1+1}", "\x1b[2J\x9b", "[bold]"]


@pytest.fixture
def hostile(save):
    return ["mine", save(json.dumps([HOSTILE, HOSTILE[:1]]), "in.json"), "--min-count", 1]


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_control_characters_do_not_reach_the_terminal(cli, hostile, format):
    printed = cli(*hostile, "--format", format, "--show-sql").output_bytes.decode()
    assert not {"\x1b", "\x9b"} & set(printed)
    assert "[bold]" in printed


def test_written_files_keep_text_as_text(cli, hostile, tmp_path):
    for ending in ("csv", "json", "parquet", "xlsx"):
        cli(*hostile, "--output", tmp_path / f"out.{ending}")
    exact = pyarrow.parquet.read_table(tmp_path / "out.parquet")["antecedent"].to_pylist()
    assert [row["antecedent"] for row in json.loads((tmp_path / "out.json").read_text())] == exact
    assert {item for side in exact for item in side} == set(HOSTILE)
    assert ",'=1+1 => [bold]\n" in (tmp_path / "out.csv").read_text()
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    cells = [cell for row in sheet.iter_rows() for cell in row]
    assert sheet.max_row == len(exact) + 1
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {"=1+1", "{=1+1}", "Infinity"} <= {cell.value for cell in cells}


def test_a_refused_output_leaves_the_old_file_and_the_input(cli, save, tmp_path, monkeypatch):
    source, old = save(LINES), save("old", "out.xlsx")
    (tmp_path / "link.csv").symlink_to(source)
    mine = ["mine", source, "--min-count", 1, "--output"]
    assert "is the input" in cli(*mine, tmp_path / "link.csv", status=1).stderr
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    assert "A sheet holds 3 rows" in cli(*mine, old, status=1).stderr
    monkeypatch.setattr(sheets, "_MAX_CHARACTERS", 20)
    assert "A cell holds 20" in cli(*mine, old, "--top", 3, status=1).stderr
    assert (source.read_text(), old.read_text()) == (LINES, "old")
    assert len(list(tmp_path.iterdir())) == 3
