"""From a text file as it was saved to UTF-8 with plain line ends, which is what DuckDB reads."""

import gzip
import io
import re
import secrets
import shutil
import zlib
from pathlib import Path
from typing import IO, NamedTuple, cast

import numpy as np

from sqlmine.errors import SqlmineError
from sqlmine.messages import message

GZIP = b"\x1f\x8b"
# One code page for each script. Given several Latin ones, chardet misread a quarter of short
# Western European files.
_GUESSED = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "gb18030", "big5hkscs", "cp932", "cp949"),
)
_BLOCK = 1 << 22
SEPARATORS = ",;\t|"
_ENDS_A_CELL = np.isin(np.arange(256), list(f"{SEPARATORS}\r\n".encode()))
_NOT_ASCII = re.compile(rb"[\x00\x80-\xff]")


class Decoded(NamedTuple):
    path: Path
    encoding: str
    has_quotes: bool
    may_be_padded: bool
    example: str = ""  # a word whose letters depend on the encoding


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if _is_gzip(path) else path.open("rb")


def decode(path: Path, name: str, encoding: str | None, folder: Path) -> Decoded:
    try:
        scan = _Scan(path)
        telling = scan.telling
        encoding = encoding or (_detect(telling, name) if telling else "utf-8")
        if encoding == "utf-8" and not scan.has_returns and not _is_gzip(path):
            return Decoded(path, encoding, scan.has_quotes, scan.may_be_padded)
        copy = folder / secrets.token_hex(8)
        with (
            io.TextIOWrapper(open_bytes(path), encoding) as text,
            copy.open("w", encoding="utf-8", newline="") as target,
        ):
            shutil.copyfileobj(text, target, _BLOCK)
    except UnicodeError as error:
        raise wrong_encoding(path, name, encoding or "utf-8") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise SqlmineError(f"{name} is a damaged gzip file: {error}. Get it again.") from error
    word = re.search(r"\w{0,9}[^\x00-\x7f]\w{0,9}", telling[:1000].decode(encoding, "ignore"))
    return Decoded(copy, encoding, scan.has_quotes, scan.may_be_padded, word[0] if word else "")


def wrong_encoding(path: Path, name: str, encoding: str) -> SqlmineError:
    place = name
    with io.TextIOWrapper(open_bytes(path), encoding, errors="replace") as text:
        try:
            line = next(number for number, line in enumerate(text, 1) if "\ufffd" in line)
            place = f"Line {line} of {name}"
        except (StopIteration, UnicodeError):
            pass
    return SqlmineError(
        message(
            '{place} is not {encoding} text. Name its encoding, such as `encoding="cp1252"`.',
            place=place,
            encoding=encoding,
        )
    )


def _is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == GZIP


class _Scan:
    """What one pass over the bytes shows, each of which can spare a slower way of reading."""

    def __init__(self, path: Path) -> None:
        self.telling = b""  # from the first line that is not ASCII
        self.has_quotes = self.has_returns = self.may_be_padded = False
        with open_bytes(path) as file:
            while block := file.read(_BLOCK) + file.readline(_BLOCK):
                self.has_quotes |= b'"' in block
                self.has_returns |= b"\r" in block
                if not self.telling and not (block.isascii() and b"\0" not in block):
                    first = next(_NOT_ASCII.finditer(block)).start()
                    self.telling = block[block.rfind(b"\n", 0, first) + 1 :]
                if not self.may_be_padded:
                    self.may_be_padded = self.has_quotes or bool(self.telling) or _padded(block)


def _padded(block: bytes) -> bool:
    """Whether a cell of this ASCII text may start or end with a blank."""
    if b"\t" in block or block.startswith(b" ") or block.endswith(b" "):
        return True
    codes = np.frombuffer(block, np.uint8)
    spaces = np.flatnonzero(codes == ord(" "))
    return bool(_ENDS_A_CELL[codes[spaces - 1]].any() or _ENDS_A_CELL[codes[spaces + 1]].any())


def _detect(sample: bytes, name: str) -> str:
    import chardet

    encoding = chardet.detect(sample, include_encodings=_GUESSED)["encoding"]
    if encoding is None:
        raise SqlmineError(
            message(
                "{name} is not text. sqlmine reads CSV, TSV, JSON, Parquet and xlsx; if it is one "
                'of the first three, name its encoding, such as `encoding="utf-16"`.',
                name=name,
            )
        )
    return encoding.lower()
