"""The bytes of a text file that a user gives us."""

from pathlib import Path

import webencodings  # type: ignore[import-untyped]

from jarpress.support.errors import JarpressError


def read_limited(path: Path, limit: int, *, what: str, if_unreadable: str, if_too_large: str) -> bytes:
    """The last two are remedies."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise JarpressError(f"{path}: cannot be read ({error.strerror}). {if_unreadable}") from None
    if len(data) > limit:
        raise JarpressError(f"{path} is larger than {limit >> 20} MiB, the limit for {what}. {if_too_large}")
    return data


def decode_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, or the UTF-16 with a byte-order mark that Windows PowerShell's `>` writes. The mark is dropped."""
    return str(webencodings.decode(data, "utf-8", errors)[0])
