"""Files that a library reads from every jar on the class path, so that one jar must hold what all of them say."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from typing import Final

from jarpress.archive.services import SERVICES_FOLDER

LOG4J_PLUGINS: Final = "META-INF/org/apache/logging/log4j/core/config/plugins/Log4j2Plugins.dat"

_CONTINUED_LINE: Final = re.compile(rb"(?:^[ \t\f]*[#!].*)|(?P<line>(?:\\\n[ \t\f]*|\\.|[^\\\n])+)", re.MULTILINE)
_PROPERTY: Final = re.compile(rb"\s*((?:\\.|[^\s=:\\])+)\s*[=:]?\s*(.*)")
_FILLER: Final = rb"(?:\s|(?:#|//).*+)*+"
_OPENING_BRACE: Final = re.compile(_FILLER + rb"\{")
_CLOSING_BRACE: Final = re.compile(rb'(?:"""(?s:.*?)"{3,}|"(?:\\.|[^"\\\n])*"|(?:#|//).*)|(\})')
_COUNTED_TEXT: Final = re.compile(rb"\0.([\w$.]+)", re.DOTALL)
_GROOVY_MODULE: Final = r"META-INF/(groovy|services)/org\.codehaus\.groovy\.runtime\.ExtensionModule"

Combiner = Callable[[list[bytes]], bytes]


def combiner_for(name: str) -> Combiner | None:
    """It takes the files in class path order."""
    return next((combine for pattern, combine in _COMBINERS if re.fullmatch(pattern, name)), None)


def plugin_names(cache: bytes) -> list[str]:
    """The classes in a cache of Log4j plugins, among other words."""
    return [word.decode() for word in _COUNTED_TEXT.findall(cache)]


def _concatenate(files: list[bytes]) -> bytes:
    """The last line of one must not run into the first line of the next."""
    return b"".join([data if data.endswith(b"\n") else data + b"\n" for data in files[:-1]] + files[-1:])


def _join_properties(files: list[bytes]) -> bytes:
    """The last file wins a key, as when they are loaded in turn. A blank line ends a line that was left continued."""
    return b"\n\n".join(files)


def _join_lists(files: list[bytes]) -> bytes:
    """Properties whose values are lists."""
    lists: dict[bytes, list[bytes]] = {}
    for data in files:
        for key, value in _properties(data).items():
            lists.setdefault(key, []).extend([value] if value else [])
    return b"".join(key + b"=" + b",".join(values) + b"\n" for key, values in lists.items())


def _join_groovy_modules(files: list[bytes]) -> bytes:
    """A file describes one module, so the first takes in the classes of the others. A repeated name counts once."""
    modules: dict[bytes | None, dict[bytes, bytes]] = {}
    for module in map(_properties, files):
        modules.setdefault(module.get(b"moduleName"), module)
    joined = _properties(files[0])
    for key in (b"extensionClasses", b"staticExtensionClasses"):
        joined[key] = b",".join(module[key].strip() for module in modules.values() if module.get(key))
    return b"".join(key + b"=" + value + b"\n" for key, value in joined.items())


def _properties(data: bytes) -> dict[bytes, bytes]:
    """Escapes stay as they are written."""
    matches = _CONTINUED_LINE.finditer(b"\n".join([*data.splitlines(), b""]))
    lines = [re.sub(rb"\\\n[ \t\f]*", b"", match["line"]) for match in matches if match["line"]]
    return {found[1]: found[2].removesuffix(b",") for found in map(_PROPERTY.fullmatch, lines) if found}


def _join_hocon(files: list[bytes]) -> bytes:
    """The first file on a class path wins a key, but the last line of a file does."""
    return _concatenate([_without_root_braces(data.removeprefix(BOM_UTF8)) for data in reversed(files)])


def _without_root_braces(data: bytes) -> bytes:
    opening = _OPENING_BRACE.match(data)
    closings = [match.start() for match in _CLOSING_BRACE.finditer(data) if match[1]]
    return data[opening.end() : closings[-1]] if opening and closings else data


def _join_plugin_caches(files: list[bytes]) -> bytes:
    """A count, then that many categories. Log4j takes a repeated category as it takes one from another file."""
    count = sum(int.from_bytes(data[:4]) for data in files) & 0xFFFFFFFF
    return count.to_bytes(4) + b"".join(data[4:] for data in files)


_COMBINERS: Final[list[tuple[str, Combiner]]] = [
    (_GROOVY_MODULE, _join_groovy_modules),
    (rf"{SERVICES_FOLDER}.*|META-INF/spring/.*\.imports", _concatenate),
    (r"META-INF/spring(/.*)?\.factories", _join_lists),
    (r"META-INF/spring(\.handlers|\.schemas|-autoconfigure-metadata\.properties)", _join_properties),
    (r"reference(-overrides)?\.conf", _join_hocon),
    (re.escape(LOG4J_PLUGINS), _join_plugin_caches),
]
