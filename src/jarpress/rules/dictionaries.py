"""The word lists from which new names are taken."""

import re
from pathlib import Path

from jarpress.support.errors import JarpressError
from jarpress.support.text import to_java
from jarpress.support.text_files import decode_text


def read_dictionary(path: Path) -> list[str]:
    """The distinct Java identifiers of the file, in order. Punctuation and `#` comments are skipped."""
    try:
        text = decode_text(path.read_bytes(), "replace")
    except OSError as error:
        raise JarpressError(f"{path}: the dictionary cannot be read ({error.strerror}). Check the path.") from None
    words = re.findall(r"(?:[^\W\d]|\$)[\w$]*", re.sub(r"#[^\r\n]*", "", text))
    return [to_java(word) for word in dict.fromkeys(words)]
