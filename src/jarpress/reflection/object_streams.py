"""What Java serialization moves: into a stream from the fields of serializable classes, and back.

Another program may have written the stream, so it may name serializable classes that no code does: those of the
application, and the subtypes of a type that a serial field has or that a read object is cast to.

A field that is read holds a copy of what it held when it was written. It may also hold any serializable object, the
`Class` of one of the application's classes, or a collection or an array of those. The code of a dependency's
collection class counts only where the program itself puts an instance.
"""

from __future__ import annotations

from typing import Final, final

from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.flow.texts import Slot
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, Definition, FieldDef, MethodDef
from jarpress.model.descriptors import SERIALIZABLE, class_in_name
from jarpress.model.signatures import classes_in_signature
from jarpress.reflection.sites import Sites
from jarpress.shake.analyses.serialization import SERIALIZERS
from jarpress.shake.roots import Cause

_INPUT_STREAM: Final = "java/io/ObjectInputStream"
_STREAMS: Final = (_INPUT_STREAM, "java/io/ObjectOutputStream")
_READERS: Final = ("java/io/ObjectInput", "java/lang/invoke/SerializedLambda")


@final
class ObjectStreams:
    """Follows these values while the program runs alone and only calls the JDK's own streams. Otherwise they go into
    the pool."""

    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._solver = sites.solver
        self._read = sites.solver.new(None, None)  # all that any stream may give
        self._read.is_unbounded = True
        self._followed: list[Definition] | None = []
        self._reading: Cause | None = None
        self._types: set[ClassDef] = set()  # those whose subtypes a stream may name
        self._expected: list[ClassDef] = []  # what it may name, until the program turns out to read one
        if not (sites.scope.widens and sites.scope.runs_alone):
            self._give_up()

    def library_called(self, target: MethodDef, caller: MethodDef) -> None:
        is_indirect = target.owner.name.startswith(SERIALIZERS)
        if is_indirect or target.owner.is_foreign:
            self._give_up()
        if is_indirect or (target.owner.name == _INPUT_STREAM and target.is_constructor()):
            self._start_reading(caller)

    def class_live(self, cls: ClassDef) -> None:
        if self._reading is not None and self._sites.scope.is_users(cls):
            self._solver.add(self._read, self._sites.values.of_class(v.CLASS, cls).bit)

    def instantiated(self, cls: ClassDef) -> None:
        """A stream of the program's own can see and replace every object."""
        if any(self._sites.program.inherits(cls, stream) for stream in _STREAMS):
            self._give_up()

    def add_call(self, call: Call) -> None:
        if call.target.owner.name.startswith(_READERS):
            self._fill(call.result, call.caller)
            for user in [] if call.node is None else call.node.users:
                if user.op == op.CHECKCAST and user.operand is not None:
                    self._expect_subtypes(class_in_name(user.operand.text) or "")

    def add(self, definition: Definition) -> None:
        """A serializable class, or a member that a stream uses."""
        sites = self._sites
        if isinstance(definition, ClassDef):
            self._expect([definition])
        elif isinstance(definition, FieldDef):
            self._solver.connect(sites.variables.of_member(definition)[0], sites.variables.shown)  # if it is a `Class`
            for name in classes_in_signature(definition.signature or definition.descriptor):
                self._expect_subtypes(name)
        if self._followed is None:
            sites.flow.expose(definition)
        else:
            self._followed.append(definition)
            self._follow(definition)

    def _start_reading(self, caller: MethodDef) -> None:
        sites = self._sites
        if self._reading is not None or not sites.scope.widens_at(caller):
            return
        self._reading = cause = Cause("may be named in an object stream that is read by", caller)
        sites.note_guess(cause, "reads an object stream, which may name serializable classes")
        self._solver.add(self._read, v.LIBRARY)
        own = [cls for cls in sites.program.classes.values() if sites.scope.is_users(cls)]
        for cls in [live for live in own if live in sites.enqueuer.live]:
            self.class_live(cls)
        self._expect(own + self._expected)

    def _expect_subtypes(self, name: str) -> None:
        cls = self._sites.program.classes.get(name)
        if cls is not None and cls not in self._types:
            self._types.add(cls)
            self._expect(self._sites.program.descendants(cls))

    def _expect(self, classes: list[ClassDef]) -> None:
        for cls in classes:
            if self._reading is None:
                self._expected.append(cls)
            elif not cls.has(acc.ABSTRACT) and self._sites.program.inherits(cls, SERIALIZABLE):
                self._sites.keeper.keep_class(self._reading, cls.name)

    def _give_up(self) -> None:
        followed, self._followed = self._followed, None
        if followed is not None:
            self._solver.link(self._read, self._solver.pool)
            for definition in followed:
                self._sites.flow.expose(definition)

    def _follow(self, definition: Definition) -> None:
        sites, solver = self._sites, self._solver
        if isinstance(definition, FieldDef):
            self._fill(sites.variables.of_member(definition)[0], definition)
        elif isinstance(definition, MethodDef):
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
