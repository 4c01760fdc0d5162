"""The solver of the constraint graph.

What is handed to code that the analysis does not follow goes into the *pool*, and whatever comes back from there can
be anything in the pool. A cell never gets a copy of the pool, only markers for it, which are spelled out for whoever
watches the cell. A cell that gathers too many containers or values gives them up to the pool too.

Two more markers stand in the same way for all that the program compares or searches for, since the JDK calls `equals`
and comparators with any of it.

Once the pool holds thousands of classes, nearly every reflective call gets them all, and telling values apart gains
little. The pool is then *flooded*: all cells give up their values, and hold only markers.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Final, final

from jarpress.flow import values as v
from jarpress.flow.cells import Accesses, Cell, Container, Watcher
from jarpress.flow.texts import Slot, Text, Texts
from jarpress.flow.values import COMPARED, LIBRARY, POOLED, POOLED_KINDS, VAGUE, Filter, Values, pool_marker
from jarpress.model.definitions import Definition

_MAX_CONTAINERS: Final = 48
_MAX_VALUES: Final = 1024
_FLOODING_CLASSES: Final = 3072
# With trusted rules, the class of an object counts only where it is one of a few. Larger sets serve merging alone, and
# are given up once a program has many values.
FEW_OBJECTS: Final = 4
_MANY_VALUES: Final = 8192
_MAX_RECENT_SETS: Final = 8192
_POOLED_OBJECTS: Final = pool_marker(v.OBJECT)
_COMPARED_MARKERS: Final = [v.KEY, v.SEARCHED]


@final
class Solver:
    """Propagates values and containers along links until nothing changes.

    `on_cast` hears of objects of unknown classes, or from streams, that meet a type. With no type, it hears of any
    unknown value that enters the pool.
    Unless it `expands_pool`, an object or a `Class` that comes out of the pool is just `VAGUE`.
    """

    def __init__(self, values: Values, expands_pool: bool, on_cast: Callable[[int, str], None]) -> None:
        self.values = values
        self.texts = Texts(expands_pool)
        self.cells: list[Cell] = []
        self._expands_pool = expands_pool
        self._on_cast = on_cast
        self._queue: deque[Cell] = deque()
        self._unheard: dict[Cell, None] = {}
        self._by_type: dict[tuple[int, Filter], Cell] = {}
        self._covered: dict[int, int] = {}  # the values that each set of pool markers stands for
        self._recent_sets: dict[int, int] = {}
        self._cast_to_pool = 0
        self._is_flooded = False
        self.views = Filter("", 0, True, True)  # passes containers alone
        self.nothing = self.new_fixed(None)
        self.pool = self.new(None, None)
        self.pool.is_saturated = self.pool.is_unbounded = True
        self.pooled_members = self._part_of(self.pool, v.MEMBER_KINDS)
        self._pooled_by_kind = {kind: self._part_of(self.pool, [kind]) for kind in POOLED_KINDS}
        self.anything = self.new_fixed(None)
        self.escaped = Container(self.pool, self.anything, False, None)
        self.escaped.has_escaped = self.escaped.fits_any_type = True
        self.add(self.anything, POOLED | LIBRARY)
        self.add_container(self.anything, self.escaped)
        comparable = values.new_filter("", POOLED_KINDS, True, True)
        self.keys, self.searched = self.new_sink(comparable), self.new_sink(comparable)
        self._stand_ins = {_POOLED_OBJECTS: self._pooled_by_kind[v.OBJECT]}
        for marker, sink in ((v.KEY, self.keys), (v.SEARCHED, self.searched)):
            self._stand_ins[marker] = self._part_of(sink, POOLED_KINDS)
        self.key, self.compared = self._new_marked(v.KEY), self._new_marked(COMPARED)

    def new(self, passing: Filter | None, place: Definition | None) -> Cell:
        cell = Cell(passing, place)
        self.cells.append(cell)
        return cell

    def new_fixed(self, passing: Filter | None) -> Cell:
        cell = self.new(passing, None)
        cell.is_fixed = True
        return cell

    def new_sink(self, passing: Filter) -> Cell:
        """A cell that also gets the contents of its containers, at any depth."""
        cell = self.new(passing, None)
        cell.is_unbounded = True
        self._accesses(cell).loaded = cell
        return cell

    def new_container(self, is_array: bool, place: Definition | None) -> Container:
        """One that gives out what was stored in it."""
        contents = self.new(None, place)
        return Container(contents, contents, is_array, None)

    def connect(self, source: Slot, target: Slot) -> None:
        """Strings are not followed through other types, so one that comes from a cell can be any string."""
        if isinstance(target, Text):
            self.texts.link(source if isinstance(source, Text) else self.texts.unknown, target)
        elif isinstance(source, Cell) and isinstance(target, Cell):
            self.link(source, target)

    def link(self, source: Cell, target: Cell) -> None:
        if source is target or source is self.nothing or target is self.nothing:
            return
        if target.is_fixed and (source.filter is not None or source.is_fixed):
            return
        if source.targets is None:
            source.targets = {}
            self._enqueue(source)
        elif target in source.targets:
            return
        source.targets[target] = None
        if source.bits:
            self._receive(target, source.bits)
        if source.containers is not None and not target.is_fixed:
            for container in self._sent_containers(source):
                self._receive_container(target, container)

    def watch(
        self, cell: Cell, on_values: Callable[[int], None], on_pooled: Callable[[Cell], None] | None = None
    ) -> None:
        """A value is heard of once, and once more if it is in the pool too."""
        watcher = Watcher(on_values, on_pooled)
        if cell.watchers is None:
            cell.heard = cell.sent
        cell.watchers = [*(cell.watchers or []), watcher]
        self._tell(watcher, cell.heard)

    def watch_containers(self, cell: Cell, watcher: Callable[[Container], None]) -> None:
        """The watcher may hear of a container more than once."""
        self._accesses(cell).watchers.append(watcher)
        for container in self._sent_containers(cell):
            watcher(container)

    def add(self, cell: Cell, bits: int) -> None:
        """Also to a fixed cell, and whatever its filter."""
        if cell.bits is bits:
            return
        merged = cell.bits | bits if cell.bits else bits
        if merged != cell.bits and cell is not self.nothing:
            cell.bits = bits if merged == bits else merged
            self._enqueue(cell)

    def offer(self, slot: Slot, bits: int) -> None:
        """As if the values came along a link."""
        if isinstance(slot, Cell) and bits:
            self._receive(slot, bits)

    def add_container(self, cell: Cell, container: Container) -> None:
        if cell.is_saturated:
            self.escape(container)
        kept = self.escaped if container.has_escaped else container
        if cell.containers is None:
            cell.containers = {}
        if kept not in cell.containers and cell is not self.nothing:
            cell.containers[kept] = None
            if cell.unsent is None:
                cell.unsent = []
            cell.unsent.append(kept)
            self._enqueue(cell)

    def offer_container(self, slot: Slot, container: Container) -> None:
        if isinstance(slot, Cell) and not slot.is_fixed:
            self._receive_container(slot, container)

    def escape(self, container: Container) -> None:
        if not container.has_escaped:
            container.has_escaped = True
            self._escaping(container)

    def _escaping(self, container: Container) -> None:
        # Through cells of its own, so that a chain of nested containers is no chain of calls.
        relay = self.new(None, None)
        self.link(relay, self.pool)
        self.link(container.outbound, relay)
        self.link(self.anything, container.inbound)
        if container.texts is not None:
            self.texts.link(self.texts.unknown, container.texts)

    def loaded(self, slot: Slot) -> Cell:
        """The elements of the containers in a variable."""
        if not isinstance(slot, Cell) or slot is self.nothing:
            return self.nothing
        accesses = self._accesses(slot)
        if accesses.loaded is None:
            accesses.loaded = self.new(None, slot.place)
            self._access_all(slot, accesses)
        return accesses.loaded

    def stored(self, slot: Slot) -> Cell:
        """What is linked to this cell is stored in the containers in a variable."""
        if not isinstance(slot, Cell) or slot is self.nothing:
            return self.nothing
        accesses = self._accesses(slot)
        if accesses.stored is None:
            accesses.stored = self.new(None, slot.place)
            self._access_all(slot, accesses)
        return accesses.stored

    def passed(self, cell: Cell) -> Cell:
        accesses = self._accesses(cell)
        if accesses.passed is None:
            accesses.passed = self.new(None, cell.place)
            self._access_all(cell, accesses)
        return accesses.passed

    def returned(self, cell: Cell) -> Cell:
        accesses = self._accesses(cell)
        if accesses.returned is None:
            accesses.returned = self.new(None, cell.place)
            self._access_all(cell, accesses)
        return accesses.returned

    def loaded_texts(self, cell: Cell) -> Text:
        accesses = self._accesses(cell)
        if accesses.loaded_texts is None:
            accesses.loaded_texts = self.texts.new()
            self._access_all(cell, accesses)
        return accesses.loaded_texts

    def stored_texts(self, cell: Cell) -> Text:
        accesses = self._accesses(cell)
        if accesses.stored_texts is None:
            accesses.stored_texts = self.texts.new()
            self._access_all(cell, accesses)
        return accesses.stored_texts

    def held_by(self, cell: Cell) -> int:
        """Its values so far, with those that its markers stand for."""
        bits = cell.bits
        for marker in _COMPARED_MARKERS:
            bits |= self._stand_ins[marker].bits if bits & marker else 0
        # What trusted rules leave unresolved they keep, so that is in the pool too.
        return (bits | self._covered_by(POOLED if bits & VAGUE else bits & POOLED)) & ~(POOLED | COMPARED)

    def solve(self) -> None:
        """Watchers hear of values only when these have gone as far as they can, so that they get few, large sets."""
        while self._queue or self._unheard or self.texts.has_work():
            while self._queue:
                self._send(self._queue.popleft())
            unheard, self._unheard = self._unheard, {}
            for cell in unheard:
                fresh, cell.heard = cell.sent ^ cell.heard, cell.sent
                for watcher in cell.watchers or []:
                    self._tell(watcher, fresh)
            self.texts.solve()

    def release(self) -> None:
        """Breaks the cycles, as the collector is off."""
        for cell in self.cells:
            cell.containers = cell.unsent = cell.targets = cell.watchers = cell.accesses = None
            cell.bits = cell.sent = cell.heard = 0
        self.cells, self._recent_sets = [], {}
        self.texts.release()

    def _tell(self, watcher: Watcher, bits: int) -> None:
        markers = bits & (POOLED | COMPARED)
        if markers & POOLED and not self._expands_pool:
            bits |= VAGUE
        for part in self._parts(markers) if markers else []:
            if watcher.on_pooled is not None:
                watcher.on_pooled(part)
            else:
                self.watch(part, watcher.on_values)
        if bits != markers:
            watcher.on_values(bits ^ markers if markers else bits)

    def _parts(self, markers: int) -> list[Cell]:
        """The cells that a watcher hears of in place of the markers."""
        kinds = POOLED_KINDS if self._expands_pool else v.MEMBER_KINDS
        parts = [self._pooled_by_kind[kind] for kind in kinds if markers & pool_marker(kind)]
        return parts + [self._stand_ins[mark] for mark in _COMPARED_MARKERS if markers & mark and self._expands_pool]

    def _enqueue(self, cell: Cell) -> None:
        if not cell.is_queued:
            cell.is_queued = True
            self._queue.append(cell)

    def _accesses(self, cell: Cell) -> Accesses:
        if cell.accesses is None:
            cell.accesses = Accesses()
            self._enqueue(cell)
        return cell.accesses

    def _sent_containers(self, cell: Cell) -> list[Container]:
        if cell.containers is None:
            return []
        count = len(cell.containers) - (0 if cell.unsent is None else len(cell.unsent))
        return list(cell.containers)[:count] if count else []

    def _access_all(self, cell: Cell, accesses: Accesses) -> None:
        for container in self._sent_containers(cell):
            self._access(accesses, container)

    def _access(self, accesses: Accesses, container: Container) -> None:
        if accesses.loaded is not None:
            self.link(container.outbound, accesses.loaded)
        if accesses.stored is not None:
            self.link(accesses.stored, container.inbound)
        if accesses.passed is not None and container.types is not None:
            self.link(accesses.passed, container.inbound)
        if accesses.returned is not None and container.types is not None:
            self.link(container.outbound, accesses.returned)
        if accesses.loaded_texts is not None:
            self.texts.link(container.texts or self.texts.unknown, accesses.loaded_texts)
        if container.texts is not None and accesses.stored is not None:
            self.texts.link(self.texts.unknown, container.texts)
        if container.texts is not None and accesses.stored_texts is not None:
            self.texts.link(accesses.stored_texts, container.texts)
        for watcher in accesses.watchers:
            watcher(container)

    def _send(self, cell: Cell) -> None:
        cell.is_queued = False
        if cell.bits is not cell.sent and (cell.targets is not None or self._is_flooded) and cell.watchers is None:
            self._abbreviate(cell)
        bits, sent = cell.bits, cell.sent
        if bits is not sent and bits != sent:
            bits = cell.bits = cell.sent = self._shared(bits)
            if cell is self.pool:
                self._covered.clear()
                pooled_classes = (bits & self.values.of_kind[v.CLASS]).bit_count()
                self._is_flooded = self._expands_pool and pooled_classes > _FLOODING_CLASSES
            for target in [] if cell.targets is None else list(cell.targets):
                self._receive(target, bits)
            if cell.watchers is not None:
                self._unheard[cell] = None
        # A variable that nothing reads, such as the parameter of a null check, may hold any number of containers.
        if cell.unsent is not None and (cell.targets is not None or cell.accesses is not None):
            self._send_containers(cell)

    def _shared(self, bits: int) -> int:
        """Many cells come to hold equal sets, and in a large program each takes kilobytes."""
        if bits.bit_length() <= _MANY_VALUES:
            return bits
        if len(self._recent_sets) == _MAX_RECENT_SETS:
            self._recent_sets.clear()
        return self._recent_sets.setdefault(bits, bits)

    def _send_containers(self, cell: Cell) -> None:
        held = cell.containers or {}
        if len(held) > _MAX_CONTAINERS and not (cell.is_saturated or cell.is_unbounded):
            cell.is_saturated = True
            for container in list(held):
                self.escape(container)
            cell.containers, cell.unsent = {self.escaped: None}, [self.escaped]
        fresh, cell.unsent = cell.unsent or [], None
        for target in [] if cell.targets is None else list(cell.targets):
            if not target.is_fixed:
                for container in fresh:
                    self._receive_container(target, container)
        if cell.accesses is not None:
            for container in fresh:
                self._access(cell.accesses, container)

    def _receive(self, cell: Cell, bits: int) -> None:
        passing = cell.filter
        if passing is not None:
            if passing.name:
                self._cast(bits, passing)
            if cell.is_fixed:
                return
            if bits & (_POOLED_OBJECTS | COMPARED):
                self._spell_out(bits & ~passing.mask, passing, cell)
            bits &= passing.mask
        elif cell is self.pool:
            for marker in _COMPARED_MARKERS:
                if bits & marker:
                    self.link(self._stand_ins[marker], cell)
            unknown = bits & self.values.unknown
            if unknown & self._cast_to_pool != unknown:
                fresh, self._cast_to_pool = unknown & ~self._cast_to_pool, self._cast_to_pool | unknown
                self._on_cast(fresh, "")
            bits ^= unknown | bits & (POOLED | COMPARED | LIBRARY | VAGUE | v.STREAMED)
        elif cell.is_fixed:
            return
        if bits:
            self.add(cell, bits)

    def _cast(self, bits: int, passing: Filter) -> None:
        unknown = bits & (self.values.of_kind[v.UNKNOWN_OBJECT] | v.STREAMED)
        if unknown and unknown & passing.has_met != unknown:
            fresh, passing.has_met = unknown & ~passing.has_met, passing.has_met | unknown
            self._on_cast(fresh, passing.name)

    def _abbreviate(self, cell: Cell) -> None:
        """Drops the values that the cell's pool markers stand for. If too many are left, they go into the pool."""
        bits = cell.bits
        is_exempt = cell.is_fixed or cell.is_unbounded or (cell.filter is not None and not self._expands_pool)
        if is_exempt or bits.bit_length() <= self.values.unknown.bit_length():
            return
        if bits & POOLED and self._expands_pool:
            bits ^= bits & self._covered_by(bits & POOLED)
        if self._is_flooded or cell.feeds_pool or (bits.bit_length() > _MAX_VALUES and bits.bit_count() > _MAX_VALUES):
            cell.feeds_pool = True
            for kind in POOLED_KINDS:
                bits = self._give_up(bits, kind)
        elif not self._expands_pool and len(self.values.all) > _MANY_VALUES and self._has_many_objects(bits):
            bits = self._give_up(bits, v.OBJECT)
        cell.bits = bits

    def _has_many_objects(self, bits: int) -> bool:
        return bool(bits & _POOLED_OBJECTS) or (bits & self.values.of_kind[v.OBJECT]).bit_count() > FEW_OBJECTS

    def _give_up(self, bits: int, kind: int) -> int:
        given_up = bits & self.values.of_kind[kind]
        if not given_up:
            return bits
        self.add(self.pool, given_up)
        return bits ^ given_up | pool_marker(kind)

    def _covered_by(self, markers: int) -> int:
        covered = self._covered.get(markers)
        if covered is None:
            kinds = 0
            for kind in POOLED_KINDS:
                kinds |= self.values.of_kind[kind] if markers & pool_marker(kind) else 0
            covered = self._covered[markers] = self.pool.sent & kinds
        return covered

    def _receive_container(self, cell: Cell, container: Container) -> None:
        passing = cell.filter
        if passing is None:
            fits = True
        elif container.fits_any_type:
            fits = passing.takes_arrays or passing.takes_collections
        elif container.is_array:
            fits = passing.takes_arrays
        else:
            types = container.types
            fits = passing.takes_collections and (types is None or not passing.name or passing.name in types)
        if fits and passing is self.views and container.types is not None:
            # A view, such as an iterator, has the same contents but another type.
            container.view = container.view or Container(container.inbound, container.outbound, False, None)
            self.add_container(cell, container.view)
        elif fits:
            self.add_container(cell, container)

    def _spell_out(self, markers: int, passing: Filter, cell: Cell) -> None:
        """The filter stops the markers, but may pass some of the values that they stand for."""
        for marker, values in self._stand_ins.items():
            if markers & marker and (passing.name or marker != _POOLED_OBJECTS):
                fitting = self._by_type.get((marker, passing))
                if fitting is None:
                    fitting = self._by_type[marker, passing] = self.new(passing, None)
                    fitting.is_unbounded = True
                    self.link(values, fitting)
                self.link(fitting, cell)

    def _part_of(self, source: Cell, kinds: list[int]) -> Cell:
        passing = self.values.new_filter("", kinds, False, False)
        passing.mask &= ~COMPARED
        cell = self.new(passing, None)
        cell.is_unbounded = True
        self.link(source, cell)
        return cell

    def _new_marked(self, markers: int) -> Cell:
        """It holds the markers, and a container of any type whose elements are the same again."""
        cell = self.new_fixed(None)
        container = Container(self.keys, cell, False, None)
        container.fits_any_type = True
        self.add(cell, markers)
        self.add_container(cell, container)
        return cell
