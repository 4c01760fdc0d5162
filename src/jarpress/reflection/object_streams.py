"""What Java serialization moves: into a stream from the fields of serializable classes, and back.

Another program may have written the stream, so it may name what no code does: the application's serializable classes
and lambdas, and the serializable subtypes of each type that a read value is stored as or cast to. Read as a `Class`,
it may be any class of the application.

A field that is read holds a copy of what it held when it was written. It may also hold any serializable object, or a
collection or an array of those. The code of a dependency's collection class counts only where the program itself
puts an instance.
"""

from __future__ import annotations

from typing import Final, final

from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.flow.overrides import INVOCATION_HANDLER
from jarpress.flow.texts import Slot
from jarpress.jdk.reflection import Effect, Row
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, Definition, FieldDef, MethodDef
from jarpress.model.descriptors import CLASS, SERIALIZABLE
from jarpress.model.signatures import classes_in_signature
from jarpress.reflection.loads import ANY_OBJECT, Loads
from jarpress.reflection.sites import Sites
from jarpress.reflection.unseen_code import UnseenCode
from jarpress.shake.analyses.bootstraps import LAMBDA_DESERIALIZER
from jarpress.shake.analyses.serialization import SERIALIZERS
from jarpress.shake.roots import Cause

_INPUT_STREAM: Final = "java/io/ObjectInputStream"
_STREAMS: Final = (_INPUT_STREAM, "java/io/ObjectOutputStream")
_READERS: Final = ("java/io/ObjectInput", "java/lang/invoke/SerializedLambda", *SERIALIZERS)


@final
class ObjectStreams:
    """Follows these values while the program runs alone and only calls the JDK's own streams. Otherwise they go into
    the pool."""

    def __init__(self, sites: Sites, loads: Loads, unseen: UnseenCode) -> None:
        self._sites = sites
        self._solver = solver = sites.solver
        self._loads = loads
        self._unseen = unseen
        self._read = solver.new(None, None)  # all that any stream may give
        self._read.is_unbounded = True
        self._interfaces = solver.new(None, None)  # that a read value is expected to have
        self._field_types = solver.new(None, None)
        self._followed: list[Definition] | None = []
        self._reader: Call | None = None
        self._cause = Cause("may be named in an object stream that is read by")
        self._types: dict[str, None] = {}
        self._streamed: list[ClassDef] = []  # until the program turns out to read a stream
        self._makes_proxies = False
        if not (sites.scope.widens and sites.scope.runs_alone):
            self._give_up()

    def library_called(self, target: MethodDef, caller: MethodDef) -> None:
        is_indirect = target.owner.name.startswith(SERIALIZERS)
        if is_indirect or target.owner.is_foreign:
            self._give_up()
        is_reading = is_indirect or (target.owner.name == _INPUT_STREAM and target.is_constructor())
        if is_reading and self._reader is None and self._sites.scope.widens_at(caller):
            self._start_reading(Call(caller, target, [self._interfaces], self._read, None))

    def instantiated(self, cls: ClassDef) -> None:
        """A stream of the program's own can see and replace every object."""
        if any(self._sites.program.inherits(cls, stream) for stream in _STREAMS):
            self._give_up()

    def add_call(self, call: Call) -> None:
        if call.target.owner.name.startswith(_READERS):
            self._fill(call.result, call.caller)
        elif call.target.owner.name == "java/io/ObjectStreamField":
            self._solver.connect(self._field_types, call.result)

    def add(self, definition: Definition) -> None:
        """A serializable class, or a member that a stream uses."""
        sites = self._sites
        if isinstance(definition, ClassDef) and self._reader is None:
            self._streamed.append(definition)
        elif isinstance(definition, ClassDef) and self._reader is not None:
            self._keep_serializable(self._reader, [definition])
        elif isinstance(definition, FieldDef):
            slot = sites.variables.of_member(definition)[0]
            self._solver.connect(slot, sites.variables.shown)  # a stream has the name of a `Class`
            self._fill(slot, definition)
            for name in classes_in_signature(definition.signature or definition.descriptor):
                self.expect(name)
                self._solver.add(self._field_types, sites.flow.class_value(name))
        if self._followed is None:
            sites.flow.expose(definition)
        else:
            self._followed.append(definition)
            self._follow(definition)

    def expect(self, type_name: str) -> None:
        """A value from a stream is used as this type."""
        if type_name not in self._types and type_name not in ANY_OBJECT:
            self._types[type_name] = None
            if self._reader is not None:
                self._keep_subtypes(self._reader, type_name)

    def _start_reading(self, reader: Call) -> None:
        sites, self._reader = self._sites, reader
        self._cause.by = reader.caller
        sites.note_guess(self._cause, "reads an object stream, which may name serializable classes")
        self._solver.add(self._read, v.LIBRARY | v.STREAMED)
        own = [cls for cls in sites.program.classes.values() if sites.scope.is_users(cls)]
        self._keep_serializable(reader, own + self._streamed)
        for cls in own:
            deserializer = cls.method(LAMBDA_DESERIALIZER)
            if deserializer is not None:
                sites.enqueuer.keep(deserializer, self._cause)
        for type_name in self._types:
            self._keep_subtypes(reader, type_name)

    def _keep_subtypes(self, reader: Call, type_name: str) -> None:
        cls = self._sites.program.classes.get(type_name)
        if type_name == CLASS:
            self._solver.add(self._read, self._loads.own_classes(reader))
        elif cls is not None and cls.is_interface():
            self._solver.add(self._interfaces, self._sites.flow.class_value(type_name))
        subtypes = self._loads.subtypes(type_name) if cls is None else self._sites.program.descendants(cls)
        self._keep_serializable(reader, subtypes)

    def _keep_serializable(self, reader: Call, classes: list[ClassDef]) -> None:
        program = self._sites.program
        for cls in [other for other in classes if not other.has(acc.ABSTRACT)]:
            if program.inherits(cls, SERIALIZABLE):
                self._sites.keeper.keep_class(self._cause, cls.name)
                if program.inherits(cls, INVOCATION_HANDLER) and not self._makes_proxies:
                    self._makes_proxies = True
                    self._unseen.add_proxy(reader, Row(Effect.PROXY))
                    self._solver.link(self._interfaces, self._sites.variables.shown)

    def _give_up(self) -> None:
        followed, self._followed = self._followed, None
        if followed is not None:
            self._solver.link(self._read, self._solver.pool)
            for definition in followed:
                self._sites.flow.expose(definition)

    def _follow(self, definition: Definition) -> None:
        sites, solver = self._sites, self._solver
        if isinstance(definition, MethodDef):
            solver.connect(sites.flow.slots_of(definition)[-1], self._read)  # what `readResolve` substitutes
        elif isinstance(definition, ClassDef):
            solver.add(self._read, sites.variables.exact(definition).bits)
            container = sites.variables.container_of(definition)
            if container is not None:
                solver.link(container.outbound, sites.variables.shown)
                self._fill(container.inbound, definition)
                if sites.scope.is_users(definition):
                    solver.add_container(self._read, container)

    def _fill(self, slot: Slot, place: Definition) -> None:
        solver = self._solver
        solver.connect(self._read, slot)
        if isinstance(slot, Cell) and not slot.is_fixed:
            container = solver.new_container(False, place)
            container.fits_any_type = True
            solver.link(self._read, container.inbound)
            solver.add_container(container.inbound, container)
            solver.offer_container(slot, container)
