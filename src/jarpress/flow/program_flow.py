"""The analysis of a whole program, which grows as the shake finds more code.

Only variables of some library types are followed (see `static_types`). A variable of one of the program's own types
can hold any instance of that type, and a virtual call reaches what the shake says that it reaches.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from jarpress.flow import values as v
from jarpress.flow.bodies import BodyConstraints
from jarpress.flow.calls import Call, Client, Linker
from jarpress.flow.cells import Cell
from jarpress.flow.helpers import Helpers
from jarpress.flow.jdk_calls import JdkCalls
from jarpress.flow.local_texts import Messages
from jarpress.flow.overrides import INVOCATION_HANDLER, Overrides
from jarpress.flow.static_types import MIRROR_KINDS, is_collection
from jarpress.flow.texts import Slot, Text
from jarpress.flow.variables import Variables
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.code import Code
from jarpress.model.definitions import ClassDef, Definition, FieldDef, Member, MethodDef
from jarpress.model.descriptors import STRING, THROWABLE, class_in_name, descriptor_of
from jarpress.model.lambdas import Lambda, lambda_of
from jarpress.model.mentions import parts_of
from jarpress.model.refs import HANDLE_OPCODES, Dynamic, FieldRef, Handle, MemberRef, MethodRef, Operand, Proto, TypeRef
from jarpress.program.hierarchy import Program
from jarpress.program.resolution import resolve, resolve_field, resolve_method, special_target
from jarpress.ssa.ir import Node

_RECORD_METHODS: Final = "java/lang/runtime/ObjectMethods"
_DEEPEST: Final = 100  # at this depth, no call has a context to itself
_SWITCHES: Final = "java/lang/runtime/SwitchBootstraps"


@final
class _Context:
    """The variables with which a body is analysed: its own, or those of one call."""

    def __init__(self, method: MethodDef, slots: list[Slot], depth: int) -> None:
        self.method = method
        self.slots = slots
        self.depth = depth


@final
class ProgramFlow(Linker):
    """Tell it what the shake has found, then `solve`.

    If the program `has_unseen_classes`, a class that is missing may be there at run time, and counts as a library's.
    """

    def __init__(
        self,
        program: Program,
        client: Client,
        expands_pool: bool,
        has_unseen_classes: bool,
        on_cast: Callable[[int, str], None],
    ) -> None:
        self.program = program
        self.variables = variables = Variables(program, expands_pool, on_cast)
        self.solver = variables.solver
        self.messages = Messages(program, client)
        self.lambda_makers: dict[ClassDef, dict[MethodDef, None]] = {}  # by the interface
        self._client = client
        self._has_unseen_classes = has_unseen_classes
        self._jdk = JdkCalls(variables)
        self._overrides = Overrides(variables, self._jdk, self.slots_of)
        self._helpers = Helpers(program, variables.types, client.finds_by_name)
        self._contexts: dict[MethodDef, list[_Context]] = {}
        self._shared: set[MethodDef] = set()
        self._traced: set[MethodDef] = set()
        self._pending: list[_Context] = []
        self._exposed: set[Definition] = set()
        self._variant_members: dict[MemberRef, Member] = {}  # those that no base version has
        self._variant_classes: set[str] = set()
        self._body: BodyConstraints | None = None

    def add_body(self, method: MethodDef) -> None:
        """Again if the body has changed. What the old one did still counts."""
        self._traced.add(method)
        self._pending += self._contexts.get(method, [])
        if self._helpers.depth_limit(method) == 0:
            self.slots_of(method)

    def add_variant(self, cls: ClassDef, methods: list[MethodDef]) -> None:
        """A multi-release class, with its loaded methods. One that the base version has too shares its variables."""
        base = self.program.classes.get(cls.name)
        self._variant_classes.add(cls.name)
        for field in cls.fields:
            self._variant_members.setdefault(field.ref(), field)
        for method in methods:
            twin = (None if base is None else base.method(method.key)) or self._variant_members.get(method.ref())
            self._traced.add(method)
            if isinstance(twin, MethodDef):
                self._analyse(method, self.slots_of(twin), 0)
            else:
                self._variant_members[method.ref()] = method
                self.slots_of(method)
                if method.is_virtual():
                    self.expose(method)
                    self._override_with_variant(cls, method)

    def _override_with_variant(self, cls: ClassDef, method: MethodDef) -> None:
        """The shake does not know the variants, so it reports no calls of this one."""
        parents = [parent for parent in map(self.program.find, cls.supertype_names()) if parent is not None]
        for holder in [ancestor for parent in parents for ancestor in self.program.ancestry(parent).types.values()]:
            declared = None if holder.is_library else holder.method(method.key)
            if declared is not None:
                self._overrides.forward(self.slots_of(declared), self.slots_of(method))

    def add_instances(self, cls: ClassDef) -> None:
        self.variables.exact(cls)
        self._overrides.add_class(cls)

    def add_dispatch(self, resolved: MethodDef, target: MethodDef) -> None:
        """A virtual call that names one method can run another."""
        if target.owner.is_library:
            slots = self.slots_of(resolved)
            receiver = self.variables.family(descriptor_of(resolved.owner.name))
            self.call_library(Call(resolved, target, [receiver, *slots[:-1]], slots[-1], None))
        elif not resolved.owner.is_library:
            self._overrides.forward(self.slots_of(resolved), self.slots_of(target))

    def expose(self, definition: Definition) -> None:
        """Code that is not analysed uses a member, or makes instances of a class."""
        if definition in self._exposed or definition.home().is_library:
            return
        self._exposed.add(definition)
        self.use_from_outside(definition, self.solver.anything, self.solver.pool)

    def use_from_outside(self, definition: Definition, given: Cell, taken: Cell) -> None:
        """Such code passes the values in `given`, and what it gets goes to `taken`."""
        solver = self.solver
        if isinstance(definition, ClassDef):
            solver.link(self.variables.exact(definition), taken)
        elif isinstance(definition, FieldDef):
            solver.connect(given, self.variables.of_member(definition)[0])
            solver.connect(self.variables.of_member(definition)[0], taken)
        elif isinstance(definition, MethodDef):
            slots = self.slots_of(definition)
            for slot in slots[:-1]:
                solver.connect(given, slot)
            solver.connect(slots[-1], taken)
            if definition.is_constructor():
                self.use_from_outside(definition.owner, given, taken)
            elif definition.has(acc.ABSTRACT | acc.NATIVE):
                self.implement(definition, taken, given)

    def implement(self, method: MethodDef, arguments: Cell, results: Cell) -> None:
        """Calls of the method may run code that has no body here, such as that of a proxy."""
        slots = self.slots_of(method)
        for slot in slots[:-1]:
            self.solver.connect(slot, arguments)
        self.solver.connect(results, slots[-1])

    def solve(self) -> None:
        while True:
            pending, self._pending = self._pending, []
            for context in pending:
                self._add_context(context)
                self._client.end_body()
            if not self._pending:
                self.solver.solve()
                if not self._pending:
                    return

    def slots_of(self, method: MethodDef) -> list[Slot]:
        """The method's own parameters and result, which all calls share that have no context to themselves."""
        slots = self.variables.of_member(method)
        if method not in self._shared:
            self._shared.add(method)
            self._analyse(method, slots, 0)
        return slots

    def text_of(self, node: Node) -> Text:
        """The strings of a value in the body whose constraints are being made."""
        slot = None if self._body is None else self._body.slot(node)
        return slot if isinstance(slot, Text) else self.solver.texts.unknown

    def class_value(self, name: str | None) -> int:
        cls = None if name is None else self.program.find(name)
        return v.LIBRARY if cls is None else self.variables.values.of_class(v.CLASS, cls).bit

    def class_values(self, names: list[str]) -> int:
        bits = 0
        for name in names:
            bits |= self.class_value(name)
        return bits

    def call_library(self, call: Call) -> None:
        target, solver = call.target, self.solver
        if target.owner.name in MIRROR_KINDS and target.has(acc.ABSTRACT):
            # The program may implement `Type` and its kin.
            self._overrides.forward([*call.operands[1:], call.result], self.slots_of(target))
        if target.owner.name == INVOCATION_HANDLER and not target.is_static():
            self._overrides.forward([*call.operands[1:], call.result], self.variables.proxies.handler_slots)
            return
        if self._client.model(call):
            return
        if self.variables.is_foreign(target.owner):
            self._call_unseen_code(call.operands, call.result)
        elif target.has(acc.NATIVE) and target.has(acc.VARARGS):  # `invokeExact` and its kin take any operands
            for operand in call.operands:
                solver.connect(operand, solver.pool)
            solver.connect(solver.anything, call.result)
        else:
            self._jdk.add(call)

    def field_of(self, ref: FieldRef) -> FieldDef | None:
        field = resolve_field(self.program, ref) or self._variant_members.get(ref)
        return field if isinstance(field, FieldDef) else None

    def is_library_call(self, ref: MethodRef) -> bool:
        target = resolve_method(self.program, ref)
        return target is None or target.owner.is_library

    def allocate(self, caller: MethodDef, name: str) -> Slot:
        cls = self.program.find(name)
        if cls is not None and not cls.is_library:
            return self.variables.exact(cls)
        if name == STRING:
            return self.solver.texts.unknown
        if cls is not None and self.program.inherits(cls, THROWABLE):
            return self.variables.family(descriptor_of(name))  # so that printing it counts as reading a message
        if cls is None and name in self._variant_classes:
            return self.solver.anything
        if cls is None or not (is_collection(cls) or self.variables.types.hides_collection(cls)):
            return self.solver.nothing
        cell = self.solver.new(None, caller)
        container = self.solver.new_container(False, caller) if is_collection(cls) else self.solver.escaped
        self.solver.add_container(cell, container)
        return cell

    def load_constant(self, caller: MethodDef, constant: Operand, result: Slot) -> None:
        if isinstance(constant, TypeRef):
            self.solver.offer(result, self.class_value(class_in_name(constant.text)))
        elif isinstance(constant, Proto):
            self.solver.offer(result, self.class_values(constant.classes))
        elif isinstance(constant, Handle):
            member = resolve(self.program, constant.member)
            if isinstance(member, MethodDef) and member.owner.is_library:
                self.call_with_anything(caller, member)
            elif member is not None:
                self.expose(member)

    def call_with_anything(self, caller: MethodDef, target: MethodDef) -> None:
        """A library method is called from where the analysis cannot see, as through a method handle."""
        receiver = [] if target.is_static() else [descriptor_of(target.owner.name)]
        operands = [self.variables.new(descriptor, caller) for descriptor in receiver + target.proto.parameters]
        for operand in operands:
            self.solver.connect(self.solver.anything, operand)
        result = self.variables.new(target.proto.result, caller)
        self.solver.connect(result, self.solver.pool)
        self.call_library(Call(caller, target, operands, result, None))

    def invoke(
        self,
        caller: MethodDef,
        opcode: int,
        ref: MethodRef,
        operands: list[Slot],
        result: Slot,
        node: Node | None,
        depth: int,
    ) -> None:
        target = resolve_method(self.program, ref)
        if target is None and isinstance(variant := self._variant_members.get(ref), MethodDef):
            target = variant
        if target is not None and opcode == op.INVOKESPECIAL:
            target = special_target(self.program, caller.owner, ref) or target
        if target is None:
            if self._has_unseen_classes:
                self._call_unseen_code(operands, result)
        elif target.owner.is_library:
            self.call_library(Call(caller, target, operands, result, node))
        elif target.proto.classes:
            arguments = operands[len(operands) - len(target.proto.parameters) :]
            self._overrides.forward([*arguments, result], self._slots_for_call(target, depth))

    def make_lambda(self, caller: MethodDef, made: Lambda, captured: list[Slot], result: Slot, depth: int) -> None:
        variables, solver, handle = self.variables, self.solver, made.implementation
        slots = [variables.new(part, caller) for part in [*made.instantiated.parameters, made.instantiated.result]]
        if isinstance(handle.member, MethodRef):
            operands, returned = captured + slots[:-1], slots[-1]
            if handle.member.name == "<init>":
                operands, returned = [self.allocate(caller, handle.member.owner), *operands], solver.nothing
                solver.connect(operands[0], slots[-1])
            expected = len(made.target_parameters()) + int(handle.member.name == "<init>")
            if len(operands) == expected:  # or else the call site fails to link
                self.invoke(caller, HANDLE_OPCODES[handle.kind], handle.member, operands, returned, None, depth)
        for interface in [self.program.find(name) for name in made.interfaces]:
            if interface is not None:
                self.lambda_makers.setdefault(interface, {})[caller] = None
                self._implement_lambda(caller, interface, made, slots, result)

    def bootstrap(self, caller: MethodDef, site: Dynamic, operands: list[Slot], result: Slot) -> None:
        owner = site.bootstrap.member.owner
        if owner == _RECORD_METHODS:
            if site.name == "toString":
                self.solver.offer(self.variables.shown, self.class_value(caller.owner.name))
                for field in caller.owner.fields:
                    self.variables.show(self.variables.of_member(field)[0])
        elif owner == _SWITCHES:
            for label in site.arguments:
                if isinstance(label, TypeRef):
                    self.solver.connect(operands[0], self.variables.family(descriptor_of(label.text)))
        else:
            # The bootstrap method gets the caller's class and the constants, and links the site to any handle.
            self.solver.offer(self.solver.pool, self.class_value(caller.owner.name))
            for part in parts_of(site):
                self.load_constant(caller, part, self.solver.pool)
            for operand in operands:
                self.solver.connect(operand, self.solver.pool)
        self.solver.connect(self.solver.anything, result)

    def _implement_lambda(
        self, caller: MethodDef, interface: ClassDef, made: Lambda, slots: list[Slot], result: Slot
    ) -> None:
        variables = self.variables
        if interface.is_library and isinstance(result, Cell) and not result.is_fixed:
            self.solver.offer(result, variables.values.of_class(v.OBJECT, interface).bit)
        elif interface.is_library and not is_collection(interface):
            variables.exact(interface)
        if not interface.is_library:
            container = variables.container_of(interface)
        elif is_collection(interface) and isinstance(result, Cell):
            container = variables.new_code_container(interface, caller)
            self.solver.offer_container(result, container)
        else:
            container = None
        for holder in list(self.program.ancestry(interface).types.values()):
            for proto in made.protos:
                declared = holder.method(made.name + proto.text)
                if declared is not None and len(proto.parameters) == len(slots) - 1:
                    self._overrides.connect(declared, slots, interface, container)

    def _slots_for_call(self, target: MethodDef, depth: int) -> list[Slot]:
        if not self._helpers.takes_context(target, depth):
            return self.slots_of(target)
        slots = [self.variables.new(part, target) for part in [*target.proto.parameters, target.proto.result]]
        self._analyse(target, slots, depth + 1)
        return slots

    def _analyse(self, method: MethodDef, slots: list[Slot], depth: int) -> None:
        if not method.owner.is_library:
            context = _Context(method, slots, depth)
            self._contexts.setdefault(method, []).append(context)
            if method in self._traced:
                self._pending.append(context)

    def _add_context(self, context: _Context) -> None:
        method, slots = context.method, context.slots
        graph = self._client.graph_of(method)
        if graph is not None:
            self._body = BodyConstraints(self, self.variables, self._client, self.messages, graph, context.depth)
            self._body.add(slots[:-1], slots[-1])
            self._body = None
        elif method.code is not None:
            self._add_unlifted(method, method.code, slots)

    def _add_unlifted(self, method: MethodDef, code: Code, slots: list[Slot]) -> None:
        """Without a graph, every instruction takes its operands from the pool, and puts its result there."""
        solver = self.solver
        solver.link(self.variables.family(descriptor_of(method.owner.name)), solver.pool)
        for slot in slots[:-1]:
            self.variables.lend(slot)
        solver.connect(solver.anything, slots[-1])
        for index, operand in enumerate(code.operands):
            if isinstance(operand, TypeRef) and code.ops[index] != op.LDC:
                solver.link(self.variables.family(descriptor_of(operand.text)), solver.pool)
            elif isinstance(operand, (FieldRef, MethodRef)):
                self.load_constant(method, Handle(0, operand), solver.pool)
            elif operand is not None:
                made = lambda_of(operand)
                if made is not None:
                    self.make_lambda(method, made, [solver.anything] * len(_captured(operand)), solver.pool, _DEEPEST)
                for part in [] if made is not None else parts_of(operand):
                    self.load_constant(method, part, solver.pool)

    def _call_unseen_code(self, operands: list[Slot], result: Slot) -> None:
        for operand in operands:
            self.variables.hand_to_library(operand)
        self.solver.connect(self.solver.anything, result)


def _captured(site: Operand) -> list[str]:
    return site.proto.parameters if isinstance(site, Dynamic) else []
