"""The nodes of the constraint graph for references other than strings.

A cell holds values, and containers: arrays, collections and function objects, each by the place that makes it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from jarpress.flow.texts import Slot, Text
from jarpress.flow.values import Filter
from jarpress.model.definitions import ClassDef, Definition

ANY_LENGTH: Final = -1


@final
class Container:
    """What is stored in it, or passed to it, goes to `inbound`. What it gives out comes from `outbound`.

    `types` are the supertypes of a container whose methods are the program's own code, such as a lambda.
    `texts` are the elements of an array of strings, and `length` that of an array if it is a constant.
    """

    def __init__(self, inbound: Cell, outbound: Cell, is_array: bool, types: dict[str, ClassDef] | None) -> None:
        self.inbound = inbound
        self.outbound = outbound
        self.is_array = is_array
        self.types = types
        self.texts: Text | None = None
        self.length = ANY_LENGTH
        self.has_escaped = False
        self.fits_any_type = False  # it stands for arrays and collections alike
        self.view: Container | None = None


@final
class Accesses:
    """The uses of the containers in one cell. `passed` and `returned` concern only those with the program's code."""

    def __init__(self) -> None:
        self.loaded: Cell | None = None
        self.stored: Cell | None = None
        self.passed: Cell | None = None
        self.returned: Cell | None = None
        self.loaded_texts: Text | None = None
        self.stored_texts: Text | None = None
        self.watchers: list[Callable[[Container], None]] = []


@final
class Watcher:
    """`on_values` hears of the values in a cell. For each pool marker there, `on_pooled` gets that part of the pool.
    Without it, `on_values` hears of that part too."""

    def __init__(self, on_values: Callable[[int], None], on_pooled: Callable[[Cell], None] | None) -> None:
        self.on_values = on_values
        self.on_pooled = on_pooled


@final
class Cell(Slot):
    """A variable. One that `is_fixed` stands for all instances of a type, and takes nothing from other cells.

    `place` is the method or field that it belongs to, for explanations.
    """

    def __init__(self, passing: Filter | None, place: Definition | None) -> None:
        self.filter = passing
        self.place = place
        self.bits = 0
        self.sent = 0  # to the targets
        self.heard = 0  # by the watchers
        self.containers: dict[Container, None] | None = None
        self.unsent: list[Container] | None = None
        self.targets: dict[Cell, None] | None = None
        self.watchers: list[Watcher] | None = None
        self.accesses: Accesses | None = None
        self.is_fixed = False
        self.is_unbounded = False  # it never gives up its containers or values
        self.is_saturated = False  # it has had too many containers, and lets all escape to the pool
        self.feeds_pool = False  # it has had too many values, and holds pool markers in their place
        self.is_queued = False
