"""Fields, methods and constructors that are listed, or looked up by name."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Final, final

from jarpress.facts import keep
from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import ANY_LENGTH, Cell
from jarpress.flow.texts import WILDCARD, Slot, matches
from jarpress.flow.values import Value
from jarpress.jdk.reflection import Effect, Row, reflective_owners, row_of
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, Member, MethodDef
from jarpress.model.descriptors import ENUM, OBJECT, RECORD
from jarpress.reflection.keeper import parameter_count
from jarpress.reflection.library_fields import LibraryFields
from jarpress.reflection.loads import Loads
from jarpress.reflection.member_index import MemberIndex
from jarpress.reflection.sites import Sites
from jarpress.shake.analyses.serialization import VERSION_FIELD
from jarpress.shake.roots import Cause
from jarpress.ssa.ir import Node

_KINDS: Final = {Effect.FIELD: v.FIELDS, Effect.METHOD: v.METHODS, Effect.CONSTRUCTOR: v.CONSTRUCTORS}
_PLAIN_SUPERCLASSES: Final = (OBJECT, ENUM, RECORD)
_GET_CLASS: Final = frozenset(["getClass"])
_MAX_LIBRARY_NAMES: Final = 8  # of one lookup; past that, it finds just some member of a library


def _element_count(array: Node | None) -> int:
    """The length of an array that is made in place, or ANY_LENGTH."""
    if array is not None and array.op == op.ANEWARRAY and array.args[0].op == op.ICONST:
        return array.args[0].number
    return 0 if array is not None and array.op == op.ACONST_NULL else ANY_LENGTH


@dataclass(frozen=True)
class Query:
    """What a lookup asks for: the members with `count` parameters that have one of the names, or fit a pattern."""

    row: Row
    count: int
    names: frozenset[str]
    patterns: tuple[str, ...]


@final
class _Found:
    """The answer to a query for one class. It may also find some member of a library, which `is_in_library` tells."""

    def __init__(self) -> None:
        self.groups: list[list[Member]] = []
        self.is_in_library = False


@final
class Lookups:
    """A member that is listed keeps its declaration, and its body only once it can be invoked."""

    def __init__(self, sites: Sites, loads: Loads) -> None:
        self.sites = sites
        self.loads = loads
        self.known_classes = sites.solver.new(None, None)  # all that the program can come by, if rules are trusted
        self.library_fields = LibraryFields(sites.program, sites.solver.texts)
        self._answers: dict[Query, dict[ClassDef, list[Value]]] = {}
        self._pool_answers: dict[tuple[Query, Cell], Cell] = {}
        self._by_name: dict[tuple[ClassDef, int], dict[str, list[Member]]] = {}
        self.index = MemberIndex(sites.program, sites.values)
        self._inheriting: set[ClassDef] = set()
        self._listings: dict[tuple[str, ClassDef], list[Member]] = {}

    def add(self, call: Call, row: Row, result: Slot) -> None:
        takes_types = call.target.proto.parameters[-1:] == ["[Ljava/lang/Class;"]
        count = _element_count(call.node.args[-1]) if takes_types and call.node is not None else ANY_LENGTH
        subject = self.sites.variables.concrete(call.operands[row.subject], call.caller)
        if row.name >= 0:
            self.sites.variables.show_in_message(subject)  # that of a lookup which fails
        lookup = _Lookup(self, call, row, count, subject, result)
        if row.name < 0:
            lookup.receive_names([WILDCARD])
        else:
            self.sites.solver.texts.watch(self.sites.text(call, row.name), lookup.receive_names)
        self.sites.solver.watch(subject, lookup.receive_classes, lookup.receive_pooled)

    def find(self, query: Query, cause: Cause, classes: list[ClassDef]) -> int:
        """Keeps the members that the query finds in the classes, and returns them."""
        values, answers = self.sites.values, self._answers.setdefault(query, {})
        members: list[Value] = []
        for cls in classes:
            answer = answers.get(cls)
            if answer is None:
                found = self._search(query, cause, cls)
                answer = answers[cls] = [values.of_members(_KINDS[query.row.effect], group) for group in found.groups]
                answer += values.listed(v.LIBRARY if found.is_in_library else 0)
            members += answer
        return values.set_of(members)

    def find_in_pool(self, query: Query, cause: Cause, part: Cell) -> Cell:
        """The same for the classes in a part of the pool. All calls share that search."""
        answer = self._pool_answers.get((query, part))
        if answer is None:
            answer = self._pool_answers[query, part] = self.sites.solver.new(None, None)
            self.sites.solver.watch(part, partial(self._search_pool, query, cause, answer, set()))
        return answer

    def _search_pool(self, query: Query, cause: Cause, answer: Cell, seen: set[Member], bits: int) -> None:
        """Whoever gets one of these members gets them all, so those of the program make a single value."""
        values, kind = self.sites.values, _KINDS[query.row.effect]
        own: list[Member] = []
        others = 0
        for value in values.listed(bits) if query.patterns else self.index.having(query.names, bits):
            found = _Found() if value.cls is None or value.kind > v.CLASS else self._search(query, cause, value.cls)
            others |= v.LIBRARY if found.is_in_library else 0
            for group in found.groups:
                if group[0].owner.is_library:
                    others |= values.of_members(kind, group).bit
                else:
                    own += [member for member in group if member not in seen]
                    seen.update(group)
        self.sites.solver.add(answer, others | (values.of_members(kind, own).bit if own else 0))

    def _search(self, query: Query, cause: Cause, cls: ClassDef) -> _Found:
        found = _Found()
        for holder in list(self.sites.program.ancestry(cls).types.values()) if query.row.inherited else [cls]:
            if query.patterns and holder.is_library:
                self._list_library(query, cls, holder, found)
            for pattern in () if holder.is_library else query.patterns:
                listing = self._list(query, cause, pattern, holder)
                found.groups += [listing] if listing else []
            if query.names:
                self._look_up(query, cause, cls, holder, found)
        return found

    def _list_library(self, query: Query, cls: ClassDef, holder: ClassDef, found: _Found) -> None:
        """Of the methods that every class inherits, only `getClass` leads anywhere."""
        if holder.name not in _PLAIN_SUPERCLASSES:
            found.is_in_library |= holder is cls or not holder.is_interface()
            if query.row.effect is Effect.FIELD:
                self.library_fields.add(holder)
        elif query.row.effect is Effect.METHOD and any(matches(pattern, "getClass") for pattern in query.patterns):
            found.groups += [[member] for member in self._visible(query, self._named(query.row, holder, _GET_CLASS))]

    def _list(self, query: Query, cause: Cause, pattern: str, holder: ClassDef) -> list[Member]:
        row, keeper = query.row, self.sites.keeper
        if row.inherited and holder not in self._inheriting:
            self._inheriting.add(holder)
            keeper.keep_supertypes(cause, holder)
        key = f"{_KINDS[row.effect]} {row.only_public} {pattern} {query.count}", holder
        listing = self._listings.get(key)
        if listing is None:
            keep.forbid(holder, keep.LISTED, f"{cause.by or 'reflection'} lists its members")
            if row.effect is Effect.FIELD and not row.only_public and matches(pattern, VERSION_FIELD):
                keep.forbid(holder, keep.ADD_FIELDS, cause.as_reason())
            visible = self._visible(query, _members(row, holder))
            listing = self._listings[key] = [member for member in visible if matches(pattern, member.name)]
            for member in listing:
                keeper.declare_member(cause, holder, member)
        return listing

    def _look_up(self, query: Query, cause: Cause, cls: ClassDef, holder: ClassDef, found: _Found) -> None:
        if VERSION_FIELD in query.names and not holder.is_library:
            keep.forbid(holder, keep.ADD_FIELDS, cause.as_reason())
        for member in self._visible(query, self._named(query.row, holder, query.names)):
            if holder.is_library and len(query.names) > _MAX_LIBRARY_NAMES and not _reflects(member):
                found.is_in_library = True
                continue
            if not holder.is_library:
                # An interface may go while its implementers stay, which a superclass cannot.
                self.sites.keeper.keep_member(cause, cls if holder.is_interface() else holder, member)
            found.groups.append([member])

    def _named(self, row: Row, holder: ClassDef, names: frozenset[str]) -> list[Member]:
        key = holder, _KINDS[row.effect]
        index = self._by_name.get(key)
        if index is None:
            index = self._by_name[key] = {}
            for member in _members(row, holder):
                index.setdefault(member.name, []).append(member)
        present = [name for name in names if name in index] if len(names) < len(index) else names.intersection(index)
        return [member for name in sorted(present) for member in index[name]]

    def _visible(self, query: Query, members: list[Member]) -> list[Member]:
        found: list[Member] = []
        for member in members:
            if query.count != ANY_LENGTH and parameter_count(member) != query.count:
                continue
            if query.row.only_public and not member.has(acc.PUBLIC):
                self.sites.keeper.hide_from_lookups(member)
            else:
                found.append(member)
        return found


def _reflects(member: Member) -> bool:
    return isinstance(member, MethodDef) and (row_of(member) is not None or "java/lang/reflect/" in member.descriptor)


def _members(row: Row, holder: ClassDef) -> list[Member]:
    if row.effect is Effect.FIELD:
        return [*holder.fields]
    wants_constructors = row.effect is Effect.CONSTRUCTOR
    return [
        method
        for method in holder.methods
        if method.is_constructor() == wants_constructors and not method.is_class_initializer()
    ]


@final
class _Lookup:
    """One call. It finds each of its names in each of its classes, whichever of the two arrives first."""

    def __init__(self, lookups: Lookups, call: Call, row: Row, count: int, subject: Cell, result: Slot) -> None:
        self._lookups = lookups
        self._sites = lookups.sites
        self._call = call
        self._row = row
        self._count = count
        self._subject = subject
        self._result = result
        self._cause = self._sites.cause(call, "is listed" if row.name < 0 and count == ANY_LENGTH else "is found")
        self._names: set[str] = set()
        self._patterns: list[str] = []
        self._classes: list[Value] = []
        self._parts_of_pool: list[Cell] = []
        self._searches_everywhere = False
        self._known = 0  # the classes that it has searched for that reason

    def receive_names(self, strings: list[str]) -> None:
        if WILDCARD not in self._patterns:
            patterns = [WILDCARD] if WILDCARD in strings else [string for string in strings if WILDCARD in string]
            names = set() if WILDCARD in strings else {string for string in strings if WILDCARD not in string}
            self._patterns = patterns if WILDCARD in strings else self._patterns + patterns
            self._names |= names
            self._sites.keeper.reserve_member_names(names)
            query = self._query(names, patterns)
            self._search(query, self._classes, self._parts_of_pool)
            self._search(self._query(names, []), self._lookups.index.having(query.names, self._known), [])

    def receive_classes(self, bits: int) -> None:
        classes = self._sites.values.listed(bits)
        self._classes += classes
        self._search(self._query(self._names, self._patterns), classes, [])

    def receive_pooled(self, part: Cell) -> None:
        self._parts_of_pool.append(part)
        self._search(self._query(self._names, self._patterns), [], [part])

    def _query(self, names: set[str], patterns: list[str]) -> Query:
        return Query(self._row, self._count, frozenset(names), tuple(patterns))

    def _search(self, query: Query, values: list[Value], parts_of_pool: list[Cell]) -> None:
        solver = self._sites.solver
        classes = [value.cls for value in values if value.cls is not None and value.kind <= v.CLASS]
        bits = self._lookups.find(query, self._cause, classes)
        for value in [other for other in values if other.cls is None]:
            bits |= self._search_unknown(value, query)
        solver.offer(self._result, bits)
        for part in parts_of_pool if query.names or query.patterns else []:
            solver.connect(self._lookups.find_in_pool(query, self._cause, part), self._result)

    def _search_unknown(self, value: Value, query: Query) -> int:
        sites, loads, call = self._sites, self._lookups.loads, self._call
        names, patterns = query.names, query.patterns
        is_constructor = self._row.effect is Effect.CONSTRUCTOR
        if value.is_marker(v.VAGUE):
            if patterns:
                sites.note_unresolved(call, self._row.effect)
            if is_constructor:
                sites.solver.add(self._subject, loads.guess(call, self._subject))
            if names and not self._searches_everywhere:
                self._searches_everywhere = True
                sites.solver.watch(self._lookups.known_classes, self._search_known)
        elif value.is_marker(v.LIBRARY) and self._row.effect is Effect.METHOD and sites.scope.widens:
            return v.LIBRARY | self._search_reflection(query)
        elif value.kind == v.UNKNOWN_CLASS and is_constructor and not self._row.is_handle:
            return sites.values.of_load(v.UNKNOWN_CONSTRUCTOR, value.load).bit
        elif value.kind != v.MARKER:
            for name in sorted(names):
                loads.bound_by_member(value, name)
            if patterns:
                loads.widen(value, f"{call.caller.describe()} calls {call.target.name} on it")
        return value.bit & (v.LIBRARY | v.VAGUE)

    def _search_reflection(self, query: Query) -> int:
        """A library's class may be one of reflection's own, as in `frame.getClass().getMethod("getClassName")`."""
        bits = 0
        for name in sorted(query.names) if len(query.names) <= _MAX_LIBRARY_NAMES else []:
            owners = [cls for cls in map(self._sites.program.find, reflective_owners(name)) if cls is not None]
            bits |= self._lookups.find(self._query({name}, []), self._cause, owners)
        return bits

    def _search_known(self, bits: int) -> None:
        query = self._query(self._names, [])
        self._search(query, self._lookups.index.having(query.names, bits), [])
        self._known |= bits
