"""Bytes as text."""

import codecs
import io
import locale
import sys
from typing import BinaryIO

import chardet

from weldwise.errors import InputError

_SAMPLE_BYTES = 200_000
# Guessing among all the world's code pages reads `°C` as Chinese, so only the local Excel's is a candidate.
_CODE_PAGE = locale.getencoding() if sys.platform == "win32" else "cp1252"
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", _CODE_PAGE]


def decoded(stream: BinaryIO, source: str, encoding: str | None) -> io.TextIOWrapper:
    sample = stream.read(_SAMPLE_BYTES)
    stream.seek(0)
    encoding = (
        encoding or chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding=None)["encoding"]
    )
    if encoding is None:
        raise undecodable(source)
    try:
        is_utf8 = codecs.lookup(encoding).name in ("ascii", "utf-8")
        return io.TextIOWrapper(stream, "utf-8-sig" if is_utf8 else encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is not known. Give one such as utf-8 or cp1250.") from None


def undecodable(source: str) -> InputError:
    return InputError(
        f"{source} is not a table in Unicode or {_CODE_PAGE} text. Save it as 'CSV UTF-8' or .xlsx, or name "
        "its encoding with --encoding, such as cp1252, cp1251, cp932 or gbk."
    )
