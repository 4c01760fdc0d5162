"""The abstract values that flow, and their numbering. A set of values is an int with one bit for each."""

from __future__ import annotations

from typing import Final, final

from jarpress.model.definitions import ClassDef, Member
from jarpress.program.hierarchy import Program

# Kinds of value.
MARKER: Final = 0  # one of the constants below
OBJECT: Final = 1  # an instance of exactly `cls`; of an interface, a lambda or a proxy
ARRAY: Final = 2  # an array of `cls`
CLASS: Final = 3  # the `Class` of `cls` or of an array of it, or a generic `Type` that mentions it
FIELDS: Final = 4  # any of `members`, as `java.lang.reflect` presents them
METHODS: Final = 5
CONSTRUCTORS: Final = 6
UNKNOWN_CLASS: Final = 7  # what the load numbered `load` finds under a name that is not known
UNKNOWN_CONSTRUCTOR: Final = 8
UNKNOWN_OBJECT: Final = 9
_KIND_COUNT: Final = 10
MEMBER_KINDS: Final = [FIELDS, METHODS, CONSTRUCTORS]

# A pool marker stands for all values of one kind that have been handed to code which the analysis does not follow.
POOLED_KINDS: Final = [OBJECT, ARRAY, CLASS, *MEMBER_KINDS]
POOLED: Final = 0b111111  # all pool markers
LIBRARY: Final = 1 << 6  # some class or member of a library
VAGUE: Final = 1 << 7  # some class or member that the rules have to cover, when they are trusted
# What the JDK passes to `equals`, `contains` or a comparator. These stand for `Solver.keys` and `Solver.searched`.
KEY: Final = 1 << 8
SEARCHED: Final = 1 << 9
COMPARED: Final = KEY | SEARCHED
STREAMED: Final = 1 << 10  # some object from an object stream, which tells what types those are cast to
_MARKER_COUNT: Final = 11
# Unknown values spread furthest. They get low numbers, which keep the ints that hold them short.
MAX_LOADS: Final = 96
_UNKNOWN_KINDS: Final = [UNKNOWN_CLASS, UNKNOWN_CONSTRUCTOR, UNKNOWN_OBJECT]
_FEW: Final = 4


def pool_marker(kind: int) -> int:
    """Zero for the kinds that never enter the pool."""
    return 1 << kind >> 1 & POOLED


@final
class Value:
    """One abstract value."""

    def __init__(self, number: int, kind: int, cls: ClassDef | None, members: list[Member], load: int) -> None:
        self.number = number
        self.kind = kind
        self.cls = cls
        self.members = members
        self.load = load

    @property
    def bit(self) -> int:
        """The set that holds it alone. To store that would take memory in the square of the number of values."""
        return 1 << self.number

    def is_marker(self, marker: int) -> bool:
        return self.kind == MARKER and self.bit == marker


@final
class Filter:
    """What a variable of one static type can hold: the values in `mask`, and some kinds of container.

    `has_met` are the unknown objects that have been tested against it.
    """

    def __init__(self, name: str, mask: int, takes_arrays: bool, takes_collections: bool) -> None:
        self.name = name
        self.mask = mask
        self.takes_arrays = takes_arrays
        self.takes_collections = takes_collections
        self.has_met = 0


@final
class Values:
    """Numbers values as they first appear, and keeps the masks of all filters up to date."""

    def __init__(self, program: Program) -> None:
        self.all: list[Value] = []
        self.of_kind = [0] * _KIND_COUNT
        self._program = program
        self._by_class: list[dict[ClassDef, Value]] = [{} for _ in range(_KIND_COUNT)]
        self._by_members: dict[tuple[Member, ...], Value] = {}
        self._subtypes: dict[str, int] = {}
        self._filters_by_type: dict[str, list[Filter]] = {}
        self._filters_by_kind: list[list[Filter]] = [[] for _ in range(_KIND_COUNT)]
        for _ in range(_MARKER_COUNT):
            self._new(MARKER, None, [], -1)
        self.unknown = 0  # all values that come from a load by an unknown name
        for load in range(MAX_LOADS):
            for kind in _UNKNOWN_KINDS:
                self.unknown |= self._new(kind, None, [], load).bit

    def of_class(self, kind: int, cls: ClassDef) -> Value:
        """The OBJECT, ARRAY or CLASS value of a class."""
        value = self._by_class[kind].get(cls)
        if value is None:
            value = self._by_class[kind][cls] = self._new(kind, cls, [], -1)
            types = self._program.ancestry(cls).types if kind == OBJECT else {}
            for name in [name for name, ancestor in types.items() if ancestor.is_library]:
                self._subtypes[name] = self._subtypes.get(name, 0) | value.bit
                for passing in self._filters_by_type.get(name, []):
                    passing.mask |= value.bit
        return value

    def of_members(self, kind: int, members: list[Member]) -> Value:
        key = tuple(members)
        value = self._by_members.get(key)
        if value is None:
            value = self._by_members[key] = self._new(kind, members[0].owner, members, -1)
        return value

    def of_load(self, kind: int, load: int) -> Value:
        return self.all[_MARKER_COUNT + load * len(_UNKNOWN_KINDS) + kind - UNKNOWN_CLASS]

    def new_filter(self, name: str, kinds: list[int], takes_arrays: bool, takes_collections: bool) -> Filter:
        """It passes the instances of the named library type, and all values of the given kinds."""
        passing = Filter(name, self._subtypes.get(name, 0), takes_arrays, takes_collections)
        self._filters_by_type.setdefault(name, []).append(passing)
        passing.mask |= COMPARED if OBJECT in kinds else 0
        for kind in kinds:
            passing.mask |= self.of_kind[kind] | pool_marker(kind) | (0 if kind == ARRAY else LIBRARY | VAGUE)
            self._filters_by_kind[kind].append(passing)
        return passing

    def without_class(self) -> int:
        return self.of_kind[MARKER] | self.unknown

    def set_of(self, values: list[Value]) -> int:
        if len(values) <= 1:
            return values[0].bit if values else 0
        data = bytearray(len(self.all) // 8 + 1)
        for value in values:
            data[value.number >> 3] |= 1 << (value.number & 7)
        return int.from_bytes(data, "little")

    def listed(self, bits: int) -> list[Value]:
        """The values of a set, in the order of their numbers."""
        highest: list[Value] = []
        while bits and len(highest) < _FEW:  # most sets are small, and this is quicker than reading all their bytes
            highest.append(self.all[bits.bit_length() - 1])
            bits ^= highest[-1].bit
        if not bits:
            return highest[::-1]
        found: list[Value] = []
        data = bits.to_bytes((bits.bit_length() + 7) // 8, "little")
        for index in range(len(data)):
            byte, number = data[index], 8 * index
            while byte:
                if byte & 1:
                    found.append(self.all[number])
                byte, number = byte >> 1, number + 1
        return found + highest[::-1]

    def _new(self, kind: int, cls: ClassDef | None, members: list[Member], load: int) -> Value:
        value = Value(len(self.all), kind, cls, members, load)
        self.all.append(value)
        bit = value.bit
        self.of_kind[kind] |= bit
        for passing in self._filters_by_kind[kind]:
            passing.mask |= bit
        return value
