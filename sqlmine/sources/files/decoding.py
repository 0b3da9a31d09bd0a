"""From a text file as it was saved to UTF-8 with plain line ends, which is what DuckDB reads."""

import gzip
import io
import re
import secrets
import shutil
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple, cast

import numpy as np
lazy import chardet

from sqlmine.errors import SqlmineError
from sqlmine.runtime.messages import joined, keywords, message

GZIP = b"\x1f\x8b"
_BLOCK = 1 << 22
SEPARATORS = ",;\t|"
NO_BREAK_SPACES = "\u00a0\u2007\u202f"
_OFFERED_ENCODINGS = _SHOWN_WORDS = 4
_WORDS_FROM_BYTES = 50_000
_ENDS_A_CELL = np.isin(np.arange(256), list(f"{SEPARATORS}\r\n".encode()))
_NOT_ASCII = re.compile(rb"[\x00\x80-\xff]")


class Decoded(NamedTuple):
    path: Path
    encoding: str
    has_quotes: bool
    may_be_padded: bool
    may_have_comments: bool
    is_ascii: bool
    example: str = ""  # a word whose letters depend on the encoding


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if _is_gzip(path) else path.open("rb")


def decode(path: Path, name: str, encoding: str | None, folder: Path) -> Decoded:
    try:
        scan = _Scan(path)
        telling = scan.telling
        encoding = encoding or (_detect(telling, name, scan.line_of_nul) if telling else "utf-8")
        if scan.line_of_nul and not re.match(r"utf[-_]?(16|32)", encoding.lower()):
            raise _not_text(name, scan.line_of_nul)
        seen = scan.has_quotes, scan.may_be_padded, scan.has_hashes, not telling
        if encoding == "utf-8" and not scan.has_returns and not _is_gzip(path):
            return Decoded(path, encoding, *seen)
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
    return Decoded(copy, encoding, *seen, _first_word(telling, encoding))


def edited(text: Decoded, edit: Callable[[str], str], folder: Path) -> Decoded:
    """A copy in which `edit` has changed one block of whole lines after another."""
    copy = folder / secrets.token_hex(8)
    with copy.open("w", encoding="utf-8", newline="") as target:
        target.writelines(map(edit, blocks(text.path)))
    return text._replace(path=copy)


def emptied(text: Decoded, lines: int, folder: Path) -> Decoded:
    """A copy whose first lines are empty, so that the others keep their numbers."""
    copy = folder / secrets.token_hex(8)
    with text.path.open("rb") as source, copy.open("wb") as target:
        target.writelines(b"\n" for _ in islice(source, lines))
        shutil.copyfileobj(source, target, _BLOCK)
    return text._replace(path=copy)


def blocks(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        while block := file.read(_BLOCK) + file.readline():
            yield block


def normalized(text: str) -> str:
    """So that names which look the same are: with plain spaces, and with composed accents."""
    for space in NO_BREAK_SPACES:
        text = text.replace(space, " ")
    return unicodedata.normalize("NFC", text)


def _first_word(sample: bytes, encoding: str) -> str:
    text = sample[:1000].decode(encoding, "replace")
    word = re.search(r"\w{0,9}[^\x00-\x7f]+\w{0,9}", text)
    return word[0][:20] if word else ""


def wrong_encoding(path: Path, name: str, encoding: str) -> SqlmineError:
    place = name
    with io.TextIOWrapper(open_bytes(path), encoding, errors="replace") as text:
        try:
            line = next(number for number, line in enumerate(text, 1) if "\ufffd" in line)
            place = f"Line {line} of {name}"
        except StopIteration, UnicodeError:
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
        self.has_quotes = self.has_returns = self.has_hashes = self.may_be_padded = False
        self.line_of_nul = 0
        with open_bytes(path) as file:
            while block := file.read(_BLOCK) + file.readline(_BLOCK):
                self.has_quotes |= b'"' in block
                self.has_returns |= b"\r" in block
                self.has_hashes |= b"#" in block
                if not self.line_of_nul and b"\0" in block:
                    self.line_of_nul = _line_at(path, file.tell() - len(block) + block.index(0))
                if not self.telling and not (block.isascii() and b"\0" not in block):
                    first = next(_NOT_ASCII.finditer(block)).start()
                    self.telling = block[block.rfind(b"\n", 0, first) + 1 :]
                if not self.may_be_padded:
                    self.may_be_padded = self.has_quotes or bool(self.telling) or _padded(block)


def _line_at(path: Path, offset: int) -> int:
    with open_bytes(path) as file:
        sizes = [*[_BLOCK] * (offset // _BLOCK), offset % _BLOCK]
        return 1 + sum(file.read(size).count(b"\n") for size in sizes)


def _padded(block: bytes) -> bool:
    """Whether a cell of this ASCII text may start or end with a blank."""
    if b"\t" in block or block.startswith(b" ") or block.endswith(b" "):
        return True
    codes = np.frombuffer(block, np.uint8)
    spaces = np.flatnonzero(codes == ord(" "))
    return bool(_ENDS_A_CELL[codes[spaces - 1]].any() or _ENDS_A_CELL[codes[spaces + 1]].any())


def _detect(sample: bytes, name: str, line_of_nul: int) -> str:
    guesses = chardet.detect_all(sample, ignore_threshold=True)
    if not guesses[0]["encoding"]:
        raise _not_text(name, line_of_nul)
    if guesses[0]["confidence"] > chardet.MINIMUM_THRESHOLD:
        return guesses[0]["encoding"].lower()
    # Excel's own in Western countries is always among the offers.
    likely = [*(str(guess["encoding"]).lower() for guess in guesses[:_OFFERED_ENCODINGS]), "cp1252"]
    words, by_spelling = _telling_words(sample), dict[str, str]()
    for encoding in likely:
        by_spelling.setdefault(words.decode(encoding, "replace"), encoding)
    offers = [joined("  ", ["", keywords(encoding=e), text]) for text, e in by_spelling.items()]
    fault = f"The encoding of {name} is uncertain. Pass the one that spells its words right:"
    raise SqlmineError(
        joined("\n", [fault, *offers, "Or name another, or save the file as UTF-8."])
    )


def _telling_words(sample: bytes) -> bytes:
    """A few words that show different letters, as two encodings may agree on some."""
    by_letters: dict[frozenset[int], bytes] = {}
    for word in re.findall(rb'[^\s,;"]+', sample[:_WORDS_FROM_BYTES]):
        letters = frozenset(byte for byte in word if byte > 127)
        if not letters <= frozenset().union(*by_letters):
            by_letters[letters] = word[:30]
    return b", ".join(list(by_letters.values())[:_SHOWN_WORDS])


def _not_text(name: str, line_of_nul: int) -> SqlmineError:
    return SqlmineError(
        message(
            "{name} is not text{nul}. If it is a damaged export, mend it or get it again. If it "
            'is UTF-16, pass `encoding="utf-16-le"`. sqlmine also reads Parquet and workbooks.',
            name=name,
            nul=f": there is a NUL on line {line_of_nul}" if line_of_nul else "",
        )
    )
