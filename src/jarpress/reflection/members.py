"""What a program does with a `Field`, a `Method` or a `Constructor`: asks for its types, or uses it."""

from __future__ import annotations

from functools import partial
from typing import Final, final

from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import ANY_LENGTH, Cell, Container
from jarpress.flow.texts import MAX_STRINGS, WILDCARD, Slot, Text
from jarpress.flow.values import Value
from jarpress.jdk.reflection import Effect, Row
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, FieldDef, Member, MethodDef
from jarpress.model.descriptors import class_in_descriptor, descriptor_of
from jarpress.model.signatures import classes_in_signature, uses_variable
from jarpress.reflection.keeper import parameter_count
from jarpress.reflection.loads import Loads
from jarpress.reflection.sites import Sites, program_class
from jarpress.reflection.type_variables import bounds, keep_scopes
from jarpress.shake.roots import Cause

_MAX_PORTS: Final = 256
_MAX_NAMES: Final = 2 * MAX_STRINGS  # with repeats
_TYPE_QUESTIONS: Final = (Effect.RESULT_TYPE, Effect.PARAMETER_TYPES, Effect.EXCEPTION_TYPES)


@final
class MemberUses:
    """All reflective uses of one value share two variables: what is passed to its members, and what they give."""

    def __init__(self, sites: Sites, loads: Loads, library_field_names: Text) -> None:
        self._sites = sites
        self._solver = sites.solver
        self._loads = loads
        self._library_field_names = library_field_names
        self._ports: dict[tuple[Value, int], tuple[Cell, Cell]] = {}
        self._hubs: dict[tuple[MethodDef, int], tuple[Cell, Cell]] = {}
        self._in_hub: dict[tuple[MethodDef, int], int] = {}
        self._allocated = sites.solver.new(None, None)  # by constructors that the JDK makes for serialization
        self._library_slots: dict[MethodDef, list[Slot]] = {}
        self._library_handles: set[MethodDef] = set()
        self._exposed = sites.solver.new(None, None)  # the members that handles are made of
        self._reads_handle_types = False
        self._mirrors = sites.values.new_filter("", [v.CLASS, *v.MEMBER_KINDS], False, False)

    def add_question(self, call: Call, row: Row) -> None:
        sites = self._sites
        action = partial(self._answer, row, self._sites.cause(call, "is reached"))
        sites.apply(sites.cell(call, row.subject), f"{row.effect.name} {row.is_generic}", action, sites.output(call))

    def add_handle_member(self, call: Call, row: Row) -> None:
        self._solver.connect(self._exposed, call.result)

    def add_handle_type(self, call: Call, row: Row) -> None:
        """Handles are not followed, so the types of all their members go into the pool, where the call finds them."""
        if self._sites.scope.widens and not self._reads_handle_types:
            self._reads_handle_types = True
            action = partial(self._signature_classes, self._sites.cause(call, "is reached"))
            self._sites.apply(self._exposed, "handle types", action, self._solver.pool)

    def _signature_classes(self, cause: Cause, value: Value) -> int:
        names = [name for member in value.members for name in classes_in_signature(member.descriptor)]
        names += [member.owner.name for member in value.members]
        return self._sites.class_bits(cause, list(dict.fromkeys(names)))

    def add_name(self, call: Call, row: Row) -> None:
        node, sites = call.node, self._sites
        if sites.scope.widens and not (node is not None and sites.flow.messages.is_only_message(node, call.caller)):
            action = partial(self._keep_constructor_name, sites.cause(call, "has its name read"))
            sites.apply(sites.cell(call, row.subject), "constructor name", action, self._solver.nothing)
        if isinstance(call.result, Text):
            names = self._solver.texts.new()
            watcher = partial(self._add_names, names, not call.target.owner.name.endswith(("Field", "Component")))
            names.produce = partial(self._solver.watch, self._sites.cell(call, row.subject), watcher)
            self._solver.connect(names, call.result)

    def _keep_constructor_name(self, cause: Cause, value: Value) -> int:
        """It is the name of the class."""
        for member in value.members if value.kind == v.CONSTRUCTORS else []:
            self._sites.keeper.keep_name(cause, member.owner)
        return 0

    def add_use(self, call: Call, row: Row) -> None:
        """An invocation, or a read or a write of a field."""
        subject, last = self._sites.cell(call, row.subject), call.operands[-1]
        if row.effect is Effect.READ or row.effect is Effect.WRITE:
            passed = last if row.effect is Effect.WRITE else self._solver.nothing
            self._solver.watch(subject, partial(self._use, call, row, ANY_LENGTH, passed))
            return
        # Code that lists methods often calls only those with a certain number of parameters. Null stands for none.
        self._solver.watch(subject, partial(self._use, call, row, 0, self._solver.nothing))
        if isinstance(last, Cell) and last is not self._solver.nothing:
            self._solver.watch_containers(last, partial(self._pass_array, call, row, subject, {0}))

    def _pass_array(self, call: Call, row: Row, subject: Cell, lengths: set[int], array: Container) -> None:
        if array.length not in lengths and ANY_LENGTH not in lengths:
            lengths.add(array.length)
            passed = self._solver.loaded(call.operands[-1])
            self._solver.watch(subject, partial(self._use, call, row, array.length, passed))

    def add_creation(self, call: Call, row: Row) -> None:
        """Of an object, straight from its class."""
        sites = self._sites
        subject = sites.variables.concrete(call.operands[row.subject], call.caller)
        action = partial(self._create, call, row.effect, subject, self._sites.cause(call, "is instantiated"))
        made = self._solver.new(None, call.caller)
        sites.apply(subject, row.effect.name, action, made)
        self._solver.watch(made, partial(self._add_containers, made))
        self._solver.connect(made, call.result)
        if call.target.proto.result.endswith("/Constructor;"):
            self._solver.link(made, self._allocated)
            self._solver.offer(call.result, v.LIBRARY)

    def expose(self, call: Call, members: Cell) -> None:
        """The members are used where the analysis cannot see, as through a method handle."""
        self._solver.watch(members, partial(self._expose, call))

    def _expose(self, call: Call, bits: int) -> None:
        sites, cause = self._sites, self._sites.cause(call, "is used")
        fresh = bits ^ bits & self._exposed.bits
        self._solver.add(self._exposed, fresh)
        for value in sites.values.listed(fresh):
            if value.kind == v.UNKNOWN_CONSTRUCTOR:
                self._loads.widen(value, f"{call.caller.describe()} makes a handle of its constructor")
            for member in value.members:
                if not member.owner.is_library:
                    sites.keeper.keep_member(cause, member.owner, member)
                    sites.flow.expose(member)
                elif isinstance(member, MethodDef) and member not in self._library_handles:
                    self._library_handles.add(member)
                    sites.enqueuer.note_call(member, call.caller)
                    sites.flow.call_with_anything(call.caller, member)

    def _add_names(self, names: Text, may_be_method: bool, bits: int) -> None:
        strings: list[str] = []
        for value in [] if self._solver.texts.is_full(names) else self._sites.values.listed(bits):
            if value.kind == v.CONSTRUCTORS or value.kind == v.UNKNOWN_CONSTRUCTOR:
                strings.append(WILDCARD)
            elif value.is_marker(v.LIBRARY) and may_be_method:
                strings.append(WILDCARD)  # as when a proxy of a library's interface looks for a namesake
            elif value.is_marker(v.LIBRARY) and self._sites.scope.widens:
                self._solver.texts.link(self._library_field_names, names)
            strings += [member.name for member in value.members] if len(strings) <= _MAX_NAMES else []
        strings += [WILDCARD] if len(strings) > _MAX_NAMES else []
        self._solver.texts.add(names, strings)

    def _answer(self, row: Row, cause: Cause, value: Value) -> int:
        if value.kind == v.MARKER:
            return value.bit
        if value.kind == v.UNKNOWN_CONSTRUCTOR and row.effect is Effect.DECLARING_CLASS:
            return self._sites.values.of_load(v.UNKNOWN_CLASS, value.load).bit
        if row.effect in _TYPE_QUESTIONS and not self._sites.scope.widens and not (value.cls and value.cls.is_library):
            return v.VAGUE | v.LIBRARY  # what a binder reaches from a member is for the rules to say
        if row.effect is Effect.ACCESSOR:
            return self._accessors(cause, value)
        names = [name for member in value.members for name in _types(row, member)]
        if row.is_generic:
            users = [member.owner for member in value.members if uses_variable(member.signature)]
            names += [name for owner in dict.fromkeys(users) for name in keep_scopes(self._sites.keeper, cause, owner)]
        return self._sites.class_bits(cause, list(dict.fromkeys(names))) | (v.LIBRARY if value.members else 0)

    def _accessors(self, cause: Cause, components: Value) -> int:
        found = [field.owner.method(f"{field.name}(){field.descriptor}") for field in components.members]
        accessors: list[Member] = [method for method in found if method is not None]
        for accessor in accessors:
            self._sites.keeper.declare_member(cause, accessor.owner, accessor)
        return self._sites.values.of_members(v.METHODS, accessors).bit if accessors else 0

    def _use(self, call: Call, row: Row, count: int, passed: Slot, bits: int) -> None:
        solver, values = self._solver, self._sites.values
        if bits.bit_count() > _MAX_PORTS:
            bits = self._use_many(call, count, passed, bits)
        for value in values.listed(bits):
            if value.kind == v.UNKNOWN_CONSTRUCTOR:
                solver.offer(call.result, values.of_load(v.UNKNOWN_OBJECT, value.load).bit)
                solver.connect(passed, solver.nothing if self._sites.scope.widens else solver.pool)
            elif value.is_marker(v.VAGUE):
                solver.connect(solver.anything, call.result)
                solver.connect(passed, solver.pool)
            elif value.is_marker(v.LIBRARY):
                self._use_unknown_library_member(call, row, passed)
            elif value.cls is not None and value.cls.is_library:
                if count == ANY_LENGTH or count == parameter_count(value.members[0]):
                    self._use_library_member(call, row, passed, value.members[0])
            elif value.members:
                inbound, outbound = self._port(call, value, count)
                solver.connect(passed, inbound)
                solver.connect(outbound, call.result)

    def _use_many(self, call: Call, count: int, passed: Slot, bits: int) -> int:
        """Calls that can use very many members share one pair of variables for them. Returns the other values."""
        solver, values = self._solver, self._sites.values
        key = call.target, count
        if key not in self._hubs:
            self._hubs[key] = solver.new(None, call.caller), solver.new(None, call.caller)
        (inbound, outbound), joined = self._hubs[key], self._in_hub.get(key, 0)
        solver.connect(passed, inbound)
        solver.connect(outbound, call.result)
        left = 0
        for value in values.listed(bits & ~joined):
            if value.cls is None or value.cls.is_library:
                left |= value.bit
            else:
                port = self._port(call, value, count)
                solver.link(inbound, port[0])
                solver.link(port[1], outbound)
        self._in_hub[key] = joined | (bits ^ left)
        return left

    def _port(self, call: Call, value: Value, count: int) -> tuple[Cell, Cell]:
        port = self._ports.get((value, count))
        if port is None:
            port = self._ports[value, count] = self._solver.new(None, value.cls), self._solver.new(None, value.cls)
            cause = self._sites.cause(call, "is used")
            for member in value.members:
                if count == ANY_LENGTH or parameter_count(member) == count:
                    self._connect_member(cause, member, port[0], port[1])
        return port

    def _connect_member(self, cause: Cause, member: Member, inbound: Cell, outbound: Cell) -> None:
        sites, solver = self._sites, self._solver
        sites.keeper.keep_member(cause, member.owner, member)
        slots = sites.flow.slots_of(member) if isinstance(member, MethodDef) else sites.variables.of_member(member)
        is_constant = isinstance(member, FieldDef) and member.is_static() and member.has(acc.FINAL)
        for slot in slots[:-1] if isinstance(member, MethodDef) or is_constant else slots:
            solver.connect(inbound, slot)
        if member.name != "<init>":
            solver.connect(slots[-1], outbound)
        elif not member.owner.has(acc.ABSTRACT):
            solver.link(sites.variables.exact(member.owner), outbound)

    def _use_library_member(self, call: Call, row: Row, passed: Slot, member: Member) -> None:
        """As when a library that runs on Java 8 calls `getRecordComponents` by reflection."""
        sites, solver = self._sites, self._solver
        if not isinstance(member, MethodDef) or member.is_constructor():
            self._use_unknown_library_member(call, row, passed)
            return
        slots = self._library_slots.get(member)
        if slots is None:
            # All reflective calls of one method share its variables.
            receiver = [] if member.is_static() else [descriptor_of(member.owner.name)]
            descriptors = [*receiver, *member.proto.parameters, member.proto.result]
            slots = self._library_slots[member] = [sites.variables.new(part, call.caller) for part in descriptors]
            sites.enqueuer.note_call(member, call.caller)
            sites.flow.call_library(Call(call.caller, member, slots[:-1], slots[-1], None))
        for position, slot in enumerate(slots[:-1]):
            is_receiver = position == 0 and not member.is_static()
            solver.connect(call.operands[1 - row.subject] if is_receiver else passed, slot)
        solver.connect(slots[-1], call.result)

    def _use_unknown_library_member(self, call: Call, row: Row, passed: Slot) -> None:
        """A field or a getter gives what its object holds. Anything that takes arguments uses the pool."""
        solver = self._solver
        receiver = solver.nothing if row.effect is Effect.CONSTRUCT else call.operands[1 - row.subject]
        if row.effect is Effect.CONSTRUCT:
            container = solver.new_container(False, call.caller)
            solver.connect(passed, container.inbound)
            solver.connect(solver.loaded(passed), container.inbound)
            solver.offer_container(call.result, container)
            solver.connect(self._allocated, call.result)
        elif row.effect is Effect.WRITE:
            solver.connect(passed, solver.stored(receiver))
        else:
            solver.connect(solver.loaded(receiver), call.result)
            solver.connect(self._sites.variables.containers_of(receiver), call.result)
        if row.effect is Effect.INVOKE and self._sites.scope.widens:
            self._ask_mirrors(call, receiver)
        if passed is not solver.nothing and row.effect is Effect.INVOKE:
            self._sites.policy.knows_readers = False
            self._sites.variables.lend(passed)
            solver.connect(receiver, solver.pool)
            solver.connect(solver.anything, call.result)

    def _ask_mirrors(self, call: Call, receiver: Slot) -> None:
        """The receiver may be a `Class` or a member, as for `x.class.simpleName` in a template."""
        sites = self._sites
        mirrors = self._solver.new(self._mirrors, call.caller)
        self._solver.connect(receiver, mirrors)
        sites.variables.show(mirrors)
        action = partial(self._keep_simple_name, sites.cause(call, "may have its name read"))
        sites.apply(mirrors, "simple name", action, self._solver.nothing)

    def _keep_simple_name(self, cause: Cause, value: Value) -> int:
        cls = program_class(value)
        if cls is not None:
            self._sites.keeper.keep_simple_name(cause, cls)
        return 0

    def _create(self, call: Call, effect: Effect, subject: Cell, cause: Cause, value: Value) -> int:
        sites, cls = self._sites, program_class(value)
        if value.is_marker(v.VAGUE):
            sites.note_unresolved(call, effect)
            self._solver.add(subject, self._loads.guess(call, subject))
            return v.VAGUE | v.LIBRARY
        if value.kind == v.UNKNOWN_CLASS:
            return sites.values.of_load(v.UNKNOWN_OBJECT, value.load).bit
        if cls is None or value.kind != v.CLASS:
            return v.LIBRARY
        constructor = cls.method("<init>()V")
        if effect is Effect.ALLOCATE:
            sites.keeper.keep_allocated(cause, cls)
        elif constructor is None:
            return 0
        else:
            sites.keeper.keep_member(cause, cls, constructor)
        return 0 if cls.has(acc.ABSTRACT) else sites.variables.exact(cls).bits

    def _add_containers(self, made: Cell, bits: int) -> None:
        """The new objects may be collections."""
        for value in self._sites.values.listed(bits):
            cls: ClassDef | None = value.cls
            if cls is not None:
                self._solver.link(self._sites.variables.exact(cls), made)
            elif value.is_marker(v.LIBRARY):
                self._solver.add_container(made, self._solver.new_container(False, made.place))


def _types(row: Row, member: Member) -> list[str]:
    """The classes that one part of a member's signature mentions."""
    if row.effect is Effect.DECLARING_CLASS:
        return [member.owner.name]
    signature = member.signature if row.is_generic else None
    if not isinstance(member, MethodDef):
        descriptors, generic = [member.descriptor], signature or ""
    elif row.effect is Effect.EXCEPTION_TYPES:
        return member.exceptions
    elif row.effect is Effect.RESULT_TYPE:
        descriptors, generic = [member.proto.result], (signature or "").rpartition(")")[2]
    else:
        descriptors, generic = member.proto.parameters, (signature or "").rpartition(")")[0]
    names = [name for name in map(class_in_descriptor, descriptors) if name is not None]
    if not generic:
        return names
    return names + classes_in_signature(generic) + bounds(signature or "")
