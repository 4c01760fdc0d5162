"""The bytes of a text file that a user gives us."""

import webencodings  # type: ignore[import-untyped]


def decode_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, or the UTF-16 with a byte-order mark that Windows PowerShell's `>` writes. The mark is dropped."""
    return str(webencodings.decode(data, "utf-8", errors)[0])
