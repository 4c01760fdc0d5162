"""The strings that a variable can hold, worked out only for the variables that a reflective call depends on.

A string is either exact or a pattern: a known start, `WILDCARD`, and a known end.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Final, final

WILDCARD: Final = "\0"
# A name that is accounted for where it comes from. Whatever is built from it counts as a pattern.
ACCOUNTED_NAME: Final = "\1"
MAX_STRINGS: Final = 4096  # in one variable; past that it holds any string
_FEW_STRINGS: Final = 64
_MAX_TOTAL: Final = 2_000_000  # strings in all variables; past that, each takes only a few
_MAX_PRODUCTS: Final = 256  # of one concatenation; past that its most varied part counts as any string
_MAX_LENGTH: Final = 400


class Slot:
    """A variable of the analysis: a `Text` for a string, and a `Cell` for any other reference."""


@final
class Text(Slot):
    """A string variable. Until it is wanted, it only notes where its strings would come from."""

    def __init__(self) -> None:
        self.strings: list[str] = []
        self.sources: list[Text] = []
        self.parts: list[Text] | None = None  # if it is their concatenation
        self.produce: Callable[[], None] | None = None  # adds strings that are costly to compute
        self.is_fixed = False
        self.is_wanted = False
        self.known: set[str] | None = None
        self.targets: list[Text] | None = None
        self.watchers: list[Callable[[list[str]], None]] | None = None
        self.sent = 0


@final
class Texts:
    """Makes string variables, and propagates strings between those that are wanted.

    If the `wildcard_covers_all`, a variable that can hold any string needs no long list of exact ones beside it.
    """

    def __init__(self, wildcard_covers_all: bool) -> None:
        self._wildcard_covers_all = wildcard_covers_all
        self._constants: dict[str, Text] = {}
        self._changed: deque[Text] = deque()
        self._wanted: list[Text] = []
        self._all: list[Text] = []
        self._total = 0
        self._limit = MAX_STRINGS
        self.unknown = self.constant(WILDCARD)

    def new(self) -> Text:
        text = Text()
        self._all.append(text)
        return text

    def constant(self, string: str) -> Text:
        text = self._constants.get(string)
        if text is None:
            text = self._constants[string] = self.new()
            text.strings.append(string)
            text.is_fixed = text.is_wanted = True
            text.sent = 1
        return text

    def concatenation(self, parts: list[Text]) -> Text:
        text = self.new()
        text.parts = parts
        return text

    def link(self, source: Text, target: Text) -> None:
        if target.is_fixed or source is target:
            return
        if target.is_wanted:
            self._subscribe(source, target)
            self.add(target, source.strings[: source.sent])
        elif not target.sources or target.sources[-1] is not source:
            target.sources.append(source)

    def watch(self, text: Text, watcher: Callable[[list[str]], None]) -> None:
        """The watcher hears once of each string."""
        self._want(text)
        if not text.is_fixed:
            text.watchers = [*(text.watchers or []), watcher]
        if text.sent:
            watcher(text.strings[: text.sent])

    def add(self, text: Text, strings: list[str]) -> None:
        if text.is_fixed or self.is_full(text):
            return
        known = text.known
        if known is None:
            known = text.known = set()
        for string in strings:
            is_covered = self._wildcard_covers_all and len(known) > _FEW_STRINGS and WILDCARD in known
            kept = WILDCARD if len(known) >= self._limit or (is_covered and WILDCARD not in string) else string
            if kept not in known:
                known.add(kept)
                text.strings.append(kept)
                self._total += 1
                if len(text.strings) == text.sent + 1:
                    self._changed.append(text)
        self._limit = MAX_STRINGS if self._total < _MAX_TOTAL else _FEW_STRINGS

    def is_full(self, text: Text) -> bool:
        """Whether it has had too many strings, and takes no more."""
        return len(text.strings) >= self._limit and text.known is not None and WILDCARD in text.known

    def has_work(self) -> bool:
        return bool(self._wanted or self._changed)

    def solve(self) -> None:
        while self._wanted or self._changed:
            if self._wanted:
                self._activate(self._wanted.pop())
            else:
                self._send(self._changed.popleft())

    def release(self) -> None:
        """Breaks the cycles, as the collector is off."""
        for text in self._all:
            text.sources.clear()
            text.parts = text.targets = text.watchers = text.produce = None
        self._all = []

    def _want(self, text: Text) -> None:
        if not text.is_wanted:
            text.is_wanted = True
            self._wanted.append(text)

    def _subscribe(self, source: Text, target: Text) -> None:
        self._want(source)
        if source.targets is not None:
            source.targets.append(target)
        elif not source.is_fixed:
            source.targets = [target]

    def _activate(self, text: Text) -> None:
        sources, text.sources = text.sources, []
        for source in sources:
            self.link(source, text)
        if text.parts is not None:
            for part in text.parts:
                self._subscribe(part, text)
            self.add(text, _products(text.parts))
        if text.produce is not None:
            text.produce()

    def _send(self, text: Text) -> None:
        fresh = text.strings[text.sent :]
        text.sent = len(text.strings)
        for target in text.targets or []:
            self.add(target, fresh if target.parts is None else _products(target.parts))
        for watcher in text.watchers or []:
            watcher(fresh)


def _products(parts: list[Text]) -> list[str]:
    choices = [part.strings for part in parts]
    if not all(choices):
        return []
    while _count(choices) > _MAX_PRODUCTS:
        sizes = [len(strings) for strings in choices]
        choices[sizes.index(max(sizes))] = [WILDCARD]
    products = [""]
    for strings in choices:
        products = [_as_pattern(start + end) for start in products for end in strings]
    return products


def _count(choices: list[list[str]]) -> int:
    count = 1
    for strings in choices:
        count *= len(strings)
    return count


def _as_pattern(string: str) -> str:
    """With at most one wildcard, and of a bounded length."""
    if len(string) > _MAX_LENGTH:
        return WILDCARD
    string = string if string == ACCOUNTED_NAME else string.replace(ACCOUNTED_NAME, WILDCARD)
    first, last = string.find(WILDCARD), string.rfind(WILDCARD)
    return string if first == last else string[:first] + string[last:]


def matches(pattern: str, string: str) -> bool:
    start, wildcard, end = pattern.partition(WILDCARD)
    if not wildcard:
        return pattern == string
    return len(string) >= len(start) + len(end) and string.startswith(start) and string.endswith(end)
