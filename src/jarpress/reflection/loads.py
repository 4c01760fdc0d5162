"""Classes that are loaded by name, and the bounds for a name that is not known.

An unknown name gives an *unknown class*, which flows like any other. What the program does with it bounds it: a cast
of its instance, to the subtypes of that type; a lookup of a member by name, to the classes that have one. Any other
use widens it to all that a configuration can be expected to name: the application's classes, the public ones of the
jar that loads it, those of other jars that extend that jar's types or carry its annotations, and those that the
program mentions.

One use does not bound another. So unless the loading method itself demands a type or a member, the class may also be
any of the application's own.
"""

from __future__ import annotations

from functools import partial
from typing import Final, final

from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.flow.texts import ACCOUNTED_NAME, WILDCARD
from jarpress.flow.values import Value
from jarpress.jdk.reflection import Effect, Row
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef
from jarpress.model.descriptors import CLASS_LOADER, CLONEABLE, OBJECT, SERIALIZABLE, name_of
from jarpress.reflection.local_uses import is_bounded_at_once
from jarpress.reflection.mentions import Mentions
from jarpress.reflection.sites import Sites
from jarpress.shake.roots import Cause
from jarpress.support.diagnostics import short_path

_MAX_SEPARATE_LOADS: Final = 64
# These say next to nothing of a class.
ANY_OBJECT: Final = (OBJECT, SERIALIZABLE, CLONEABLE, "java/lang/Comparable")


@final
class Load:
    """A call that is given an unknown name, or the first of several that share their bounds. `classes` are those that
    it has been found to load, and `jars` those whose code makes the calls."""

    def __init__(self, call: Call, classes: Cell) -> None:
        self.call = call
        self.classes = classes
        self.jars: dict[str, Call] = {}
        self.bounds: dict[str, None] = {}
        self.widened_by = ""  # the use that nothing bounds


@final
class Loads:
    """When the rules are trusted, an unknown class is taken to be one whose `Class` the program passes around."""

    def __init__(self, sites: Sites, mentions: Mentions) -> None:
        self.unknown: list[Load] = []
        self._sites = sites
        self._program = sites.program
        self._mentions = mentions
        self._subtypes: dict[str, list[ClassDef]] = {}
        self._declaring: dict[str, list[ClassDef]] = {}
        self._candidates: dict[str, int] = {}  # by jar
        self._kept: set[str] = set()
        self._bounds: dict[str, int] = {}  # the classes that have a member of each name
        self._own: int | None = None
        self._mentioned: Cell | None = None
        self._vouched: Cell | None = None
        self._unknown_at: dict[Cell, int] = {}
        self._shared_by_jar: dict[str, int] = {}
        self._of_type: dict[str, int] = {}
        self._passed_around: dict[str, Cell] = {}

    def add(self, call: Call, row: Row) -> None:
        sites = self._sites
        classes = sites.variables.new("Ljava/lang/Class;", call.caller)
        assert isinstance(classes, Cell)
        sites.solver.connect(classes, call.result)
        if call.target.owner.name == CLASS_LOADER or CLASS_LOADER in call.target.proto.classes:
            sites.solver.link(sites.variables.found_by_loaders, classes)
        is_bounded = call.node is not None and is_bounded_at_once(call.node)
        sites.solver.texts.watch(sites.text(call, row.name), partial(self._load, call, classes, is_bounded))

    def guess(self, call: Call, classes: Cell) -> int:
        """For a class that the rules are trusted to cover. Returns the unknown class that stands for it."""
        return self._sites.values.of_load(v.UNKNOWN_CLASS, self._start(call, classes)).bit

    def on_cast(self, unknown_objects: int, type_name: str) -> None:
        for value in self._sites.values.listed(unknown_objects):
            if type_name:
                self.bound_by_type(value, type_name)
            else:
                self.widen(value, "it or an instance of it goes where the analysis does not follow")

    def bound_by_type(self, unknown: Value, type_name: str) -> None:
        load = self.unknown[unknown.load]
        if type_name in ANY_OBJECT:
            self.widen(unknown, "its instances go where their type does not matter")
        elif type_name not in load.bounds:
            load.bounds[type_name] = None
            if self._sites.scope.widens:
                cause = self._sites.cause(load.call, f"is a {type_name.replace('/', '.')}, and so may be loaded")
                self._sites.note_guess(cause, f"may load any {type_name.replace('/', '.')}")
                if type_name not in self._of_type:
                    self._of_type[type_name] = self._keep(cause, self.subtypes(type_name))
                self._sites.solver.add(load.classes, self._of_type[type_name])
            else:
                self._take_passed_around(load, type_name)

    def bound_by_member(self, unknown: Value, name: str) -> None:
        load = self.unknown[unknown.load]
        if f".{name}" not in load.bounds:
            load.bounds[f".{name}"] = None
            cause = self._sites.cause(load.call, f"has a member {name}, and so may be loaded")
            self._sites.note_guess(cause, f"may load any class with a member {name}")
            if name not in self._bounds:
                heirs = [heir for cls in self.declaring(name) for heir in self.subtypes(cls.name)]
                self._bounds[name] = self._keep(cause, heirs)
            self._sites.solver.add(load.classes, self._bounds[name])

    def widen(self, unknown: Value, reason: str) -> None:
        self._widen(self.unknown[unknown.load], reason)

    def widen_unbounded(self) -> bool:
        """Once nothing else is left to do. Tells whether there was a load that no use has bounded."""
        unbounded = [load for load in self.unknown if not load.bounds and not load.widened_by]
        for load in unbounded:
            self._widen(load, "nothing bounds it")
        return bool(unbounded)

    def subtypes(self, name: str) -> list[ClassDef]:
        """Those that a name from outside may mean."""
        if not self._subtypes:
            for cls in filter(self._can_be_named, self._program.classes.values()):
                for supertype in self._program.ancestry(cls).types:
                    self._subtypes.setdefault(supertype, []).append(cls)
        return self._subtypes.get(name, [])

    def declaring(self, member_name: str) -> list[ClassDef]:
        if not self._declaring:
            for cls in self._program.classes.values():
                for name in dict.fromkeys([member.name for member in cls.members()]):
                    self._declaring.setdefault(name, []).append(cls)
        return self._declaring.get(member_name, [])

    def candidates(self, jar: str) -> list[ClassDef]:
        """What a name from outside may mean to the code of a jar, apart from the classes that are mentioned."""
        scope = self._sites.scope
        return [
            cls
            for cls in filter(self._can_be_named, self._program.classes.values())
            if scope.is_own(cls) or (cls.has(acc.PUBLIC) and self._belongs_with(cls, jar))
        ]

    def _can_be_named(self, cls: ClassDef) -> bool:
        """Of a dependency, only the classes that have a name in source code."""
        return (cls.enclosing_class is None and not cls.has(acc.SYNTHETIC)) or self._sites.scope.is_users(cls)

    def _belongs_with(self, cls: ClassDef, jar: str) -> bool:
        related: list[ClassDef | None] = [*self._program.ancestry(cls).types.values()]
        related += [self._program.classes.get(name_of(mark.descriptor)) for mark in cls.annotations if mark.visible]
        return any(other is not None and self._sites.scope.jar_of(other) == jar for other in related)

    def _load(self, call: Call, classes: Cell, is_bounded: bool, names: list[str]) -> None:
        sites, bits = self._sites, 0
        for name in [other for other in names if other != ACCOUNTED_NAME]:
            start, wildcard, end = _without_array_marks(name).partition(WILDCARD)
            if not wildcard:
                bits |= self._load_exactly(call, start)
            elif not sites.scope.widens:
                sites.note_unresolved(call, Effect.LOAD)
                bits |= v.VAGUE
            elif not sites.scope.widens_at(call.caller):
                bits |= v.LIBRARY
                sites.solver.link(self._kept_by_rules(), classes)
            elif any(char.isalpha() for char in start + end):
                cause = self._sites.cause(call, "has a name that may be built and loaded")
                sites.note_guess(cause, f"may load any class named {start}*{end}".replace("/", "."))
                bits |= v.LIBRARY | self._keep(cause, self._mentions.names.fitting(start, end))
            else:
                sites.note_unresolved(call, Effect.LOAD)
                bits |= v.LIBRARY | sites.values.of_load(v.UNKNOWN_CLASS, self._start(call, classes)).bit
                self._mentioned_classes(call)
                bits |= 0 if is_bounded else self.own_classes(call)
        sites.solver.add(classes, bits)

    def _load_exactly(self, call: Call, name: str) -> int:
        sites = self._sites
        if name not in self._kept:
            self._kept.add(name)
            sites.keeper.keep_class(sites.cause(call, "is found"), name)
        return 0 if self._program.find(name) is None and sites.scope.runs_alone else sites.flow.class_value(name)

    def _kept_by_rules(self) -> Cell:
        if self._vouched is None:
            self._vouched = self._sites.solver.new(None, None)
            self.update_vouched()
        return self._vouched

    def update_vouched(self) -> None:
        """A call that the user vouches for loads only what the rules, the traces or the manifest keep by name."""
        sites = self._sites
        if self._vouched is not None:
            for root, cause in sites.enqueuer.roots.live.items():
                if cause.by is None and isinstance(root, ClassDef):
                    sites.solver.add(self._vouched, sites.values.of_class(v.CLASS, root).bit)

    def _start(self, call: Call, classes: Cell) -> int:
        """The number of the call's load. Past a limit, the calls in one jar share a load, and at last all do."""
        jar, solver = self._sites.scope.jar_of(call.caller.owner), self._sites.solver
        if classes not in self._unknown_at:
            number = len(self.unknown)
            if number >= _MAX_SEPARATE_LOADS:
                number = self._shared_by_jar.setdefault(jar, min(number, v.MAX_LOADS - 1))
            if number == len(self.unknown):
                self.unknown.append(Load(call, solver.new(None, call.caller)))
            self._unknown_at[classes] = number
            load = self.unknown[number]
            solver.link(load.classes, classes)
            if number >= _MAX_SEPARATE_LOADS:
                self._widen(load, "what bounds one of the calls that share it need not bound another")
            if jar not in load.jars:
                load.jars[jar] = call
                if load.widened_by:
                    self._widen_for(load, jar)
        return self._unknown_at[classes]

    def _widen(self, load: Load, reason: str) -> None:
        if not load.widened_by:
            load.widened_by = reason
            for jar in list(load.jars):
                self._widen_for(load, jar)

    def _widen_for(self, load: Load, jar: str) -> None:
        sites, call = self._sites, load.jars[jar]
        if not sites.scope.widens:
            self._take_passed_around(load, OBJECT)
            return
        kind = f"may load any class of the application, or any public one related to {short_path(jar)}"
        cause = sites.note_guess(sites.cause(call, "may be loaded"), kind)
        if jar not in self._candidates:
            self._candidates[jar] = self._keep(cause, self.candidates(jar))
        sites.solver.add(load.classes, self._candidates[jar])
        sites.solver.link(self._mentioned_classes(call), load.classes)

    def own_classes(self, call: Call) -> int:
        scope, cause = self._sites.scope, self._sites.cause(call, "may be loaded")
        self._sites.note_guess(cause, "may load any class of the application")
        if self._own is None:
            self._own = self._keep(cause, [cls for cls in self._program.classes.values() if scope.is_users(cls)])
        return self._own

    def _mentioned_classes(self, call: Call) -> Cell:
        """Any unknown name may be one of these, if only to test that the class is there."""
        cause = self._sites.cause(call, "is named by a string or a resource, and so may be loaded")
        self._sites.note_guess(cause, "may load any class that a string or a resource names")
        if self._mentioned is None:
            self._mentioned = self._sites.solver.new(None, None)
            self._mentions.subscribe(partial(self._keep_mentioned, cause, self._mentioned))
        return self._mentioned

    def _keep_mentioned(self, cause: Cause, cell: Cell, cls: ClassDef) -> None:
        self._sites.solver.add(cell, self._keep(cause, [cls]))

    def _keep(self, cause: Cause, classes: list[ClassDef]) -> int:
        values = self._sites.values
        for cls in classes:
            if cls.name not in self._kept:
                self._kept.add(cls.name)
                self._sites.keeper.keep_class(cause, cls.name)
        return values.set_of([values.of_class(v.CLASS, cls) for cls in classes])

    def _take_passed_around(self, load: Load, type_name: str) -> None:
        solver = self._sites.solver
        if not self._passed_around:
            self._passed_around_as(OBJECT)
            solver.watch(solver.pool, self._sort_passed_around)
        solver.link(self._passed_around_as(type_name), load.classes)

    def _passed_around_as(self, type_name: str) -> Cell:
        """The classes in the pool that are subtypes of a type."""
        cell = self._passed_around.get(type_name)
        if cell is None:
            cell = self._passed_around[type_name] = self._sites.solver.new(None, None)
            cell.is_unbounded = True
        return cell

    def _sort_passed_around(self, bits: int) -> None:
        values = self._sites.values
        for value in values.listed(bits & values.of_kind[v.CLASS]):
            cls = value.cls
            if cls is not None and not cls.is_library and not cls.has(acc.ENUM):
                for name in self._program.ancestry(cls).types:
                    self._sites.solver.add(self._passed_around_as(name), value.bit)


def _without_array_marks(name: str) -> str:
    """The internal name of the class in an argument of `Class.forName`."""
    element = name.lstrip("[" + WILDCARD)[1:-1] if name.endswith(";") and "L" in name else name
    return element.replace(".", "/")
