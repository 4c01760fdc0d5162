"""The questions that a program asks a `Class`: its name, package, supertypes and surroundings."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Final, final

from jarpress.facts import keep
from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.flow.texts import WILDCARD, Text
from jarpress.flow.values import Value
from jarpress.jdk.reflection import Effect, Row
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, Member
from jarpress.model.signatures import classes_in_signature, uses_variable
from jarpress.reflection.keeper import outer_name
from jarpress.reflection.loads import Loads
from jarpress.reflection.mentions import Mentions
from jarpress.reflection.sites import Sites, program_class
from jarpress.reflection.type_variables import enclosing_method, keep_scopes
from jarpress.shake.roots import Cause

_BINARY_NAMES: Final = ("getName", "getTypeName")
_PRIMITIVES: Final = ["boolean", "byte", "char", "short", "int", "long", "float", "double", "void"]
_LIBRARY_NAMES: Final = [f"java/{WILDCARD}", *_PRIMITIVES]
_NESTED_NAMES: Final = ("getSimpleName", "getCanonicalName", "toGenericString")
# An unknown class may be asked these without being widened, as they lead to no other class or member.
_BLIND: Final = (Effect.HEADER, Effect.PACKAGE, Effect.INITIALIZE)

_MAX_TESTED_TYPES: Final = 32

_Answer = Callable[[Cause, ClassDef], int]


@final
class ClassQuestions:
    """Keeps what each answer depends on, and gives the classes and members that it leads to."""

    def __init__(self, sites: Sites, loads: Loads, mentions: Mentions) -> None:
        self._sites = sites
        self._keeper = sites.keeper
        self._program = sites.program
        self._loads = loads
        self._mentions = mentions
        self.answers: dict[Effect, _Answer] = {
            Effect.PACKAGE: self._package,
            Effect.HEADER: self._header,
            Effect.SUPERTYPES: self._supertypes,
            Effect.GENERIC_SUPERTYPES: self._generic_supertypes,
            Effect.ENCLOSING_CLASS: self._enclosing_class,
            Effect.ENCLOSING_METHOD: self._enclosing_method,
            Effect.NEST: self._nest,
            Effect.MEMBER_CLASSES: self._member_classes,
            Effect.PERMITTED_SUBCLASSES: self._permitted_subclasses,
            Effect.RECORD_COMPONENTS: self._record_components,
            Effect.ENUM_CONSTANTS: self._enum_constants,
            Effect.INITIALIZE: self._initialize,
        }

    def add(self, call: Call, row: Row) -> None:
        sites = self._sites
        action = partial(self._answer, call, row.effect, self._sites.cause(call, "is inspected"))
        sites.apply(sites.cell(call, row.subject), call.target.name, action, sites.output(call))

    def add_get_class(self, call: Call, row: Row) -> None:
        sites, instances = self._sites, call.operands[0]
        if call.target.name == "type":  # of a service's provider
            instances = sites.solver.loaded(instances)
        if call.result is not sites.solver.nothing:
            subject = sites.variables.concrete(instances, call.caller)
            if not (isinstance(instances, Cell) and self._is_program_type(instances)):
                sites.solver.offer(call.result, v.LIBRARY)
                subject = subject if sites.scope.widens else sites.if_few(subject)
            action = partial(self._class_of, call.target.name == "getDeclaringClass")
            sites.apply(subject, call.target.name, action, call.result)

    def add_name(self, call: Call, row: Row) -> None:
        """The name stays if anything but an exception's message can show it, or if a name is built from it."""
        sites, result = self._sites, call.result
        subject = sites.cell(call, row.subject)
        is_message = (
            call.node is not None
            and isinstance(result, Text)
            and sites.flow.messages.is_only_message(call.node, call.caller)
        )
        if is_message:
            sites.variables.show_in_message(subject)
        elif sites.scope.widens and (result is not sites.solver.nothing or not call.target.proto.classes):
            self._keep_names(call, row, subject)
        if isinstance(result, Text):
            names = sites.solver.texts.new()
            names.produce = partial(self._produce_names, call, row, subject, names)
            sites.solver.connect(names, result)

    def add_type_test(self, call: Call, row: Row) -> None:
        """An unknown class that is tested against a type may be any subtype of it."""
        sites = self._sites
        types, tested = sites.cell(call, row.subject), call.operands[row.other]
        if isinstance(tested, Cell) and not tested.is_fixed:
            sites.solver.watch(sites.variables.only_unknown(tested), partial(self._test_unknown, types))
        if row.effect is Effect.CAST:
            sites.solver.connect(sites.variables.without_unknown(tested, call.caller), call.result)

    def _test_unknown(self, types: Cell, tested: int) -> None:
        unknown = tested & self._sites.values.unknown
        if unknown:
            self._sites.solver.watch(types, partial(self._bound, self._sites.values.listed(unknown)))

    def _bound(self, tested: list[Value], types: int) -> None:
        """A test against ever more types, as in a container that converts any value, bounds nothing."""
        values = self._sites.values
        classes = types & values.of_kind[v.CLASS]
        if types & values.of_kind[v.UNKNOWN_CLASS] or classes.bit_count() > _MAX_TESTED_TYPES:
            for unknown in tested:
                self._loads.widen(unknown, "it is tested against too many types")
            return
        for name in [value.cls.name for value in values.listed(classes) if value.cls is not None]:
            for unknown in tested:
                self._loads.bound_by_type(unknown, name)

    def _is_program_type(self, family: Cell) -> bool:
        return family.filter is not None and family.filter.name in self._program.classes

    def _class_of(self, of_enum: bool, value: Value) -> int:
        values, cls = self._sites.values, value.cls
        if value.kind == v.UNKNOWN_OBJECT:
            return values.of_load(v.UNKNOWN_CLASS, value.load).bit
        if cls is None or value.kind > v.ARRAY:
            return value.bit & v.VAGUE
        if of_enum and cls.enclosing_class is not None and cls.enclosing_class == cls.super_name:
            return self._sites.flow.class_value(cls.super_name)
        return values.of_class(v.CLASS, cls).bit

    def _keep_names(self, call: Call, row: Row, subject: Cell) -> None:
        action = partial(self._keep_name, call, row, self._sites.cause(call, "has its name read"))
        self._sites.apply(
            subject,
            f"name {call.target.ref().text} {self._sites.scope.jar_of(call.caller.owner)}",
            action,
            self._sites.solver.nothing,
        )

    def _keep_name(self, call: Call, row: Row, cause: Cause, value: Value) -> int:
        cls = program_class(value)
        if value.cls is not None and value.kind == v.CLASS:
            self._keeper.named.add(value.cls)
        if cls is not None and row.effect is Effect.PACKAGE_NAME:
            self._keeper.keep_package(cause, cls)
        elif cls is not None:
            if call.target.name == "toGenericString":  # it shows the modifiers and type parameters too
                self._keeper.keep_attributes(cause, cls)
            if call.target.name in _NESTED_NAMES:
                self._keeper.keep_simple_name(cause, cls)
            elif call.target.name == "getName":
                self._keeper.keep_name(cause, cls)
            else:
                self._keeper.keep_type_name(cause, cls)
            if call.target.name != "getSimpleName" and call.target.proto.classes:
                self._mentions.add_class(cls, self._sites.scope.jar_of(call.caller.owner))
        return 0

    def _produce_names(self, call: Call, row: Row, subject: Cell, names: Text) -> None:
        self._keep_names(call, row, subject)
        self._sites.solver.watch(subject, partial(self._add_names, call.target.name, row, names))

    def _add_names(self, getter: str, row: Row, names: Text, bits: int) -> None:
        strings: list[str] = []
        for value in [] if self._sites.solver.texts.is_full(names) else self._sites.values.listed(bits):
            cls = value.cls
            if value.is_marker(v.LIBRARY):
                strings += _LIBRARY_NAMES if getter in _BINARY_NAMES else [WILDCARD]
            elif cls is None or value.kind != v.CLASS:
                strings.append(WILDCARD)
            elif row.effect is Effect.PACKAGE_NAME:
                strings.append(cls.package() if getter != "toString" else WILDCARD)
            elif getter == "getSimpleName":
                nested = [inner.simple_name or "" for inner in cls.inner_classes if inner.inner == cls.name]
                strings.append(nested[0] if nested else cls.name.rpartition("/")[2])
            else:
                is_plain = getter in _BINARY_NAMES or (getter == "getCanonicalName" and outer_name(cls) is None)
                strings.append(cls.name if is_plain else WILDCARD)
        self._sites.solver.texts.add(names, strings)

    def _answer(self, call: Call, effect: Effect, cause: Cause, value: Value) -> int:
        cls = value.cls
        if value.kind == v.UNKNOWN_CLASS and effect not in _BLIND:
            self._loads.widen(value, f"{call.caller.describe()} calls {call.target.name} on it")
        if value.is_marker(v.VAGUE) and effect is Effect.MEMBER_CLASSES:
            self._sites.note_unresolved(call, effect)
        if cls is None or value.kind != v.CLASS:
            return value.bit if value.kind == v.MARKER else 0
        if effect is Effect.PACKAGE and self._sites.scope.widens:
            self._keeper.named.add(cls)
        if cls.is_library:
            return v.LIBRARY
        if call.target.name == "getGenericInterfaces":
            self._keeper.keep_generic_interfaces(cause, cls)
            return self._sites.flow.class_values(cls.interfaces + self._in_signature(cause, cls))
        if call.target.name == "getSuperclass":
            self._keeper.keep_attributes(cause, cls)
            return self._sites.flow.class_value(cls.super_name)
        return self.answers[effect](cause, cls)

    def _package(self, cause: Cause, cls: ClassDef) -> int:
        """A `Package` is represented by a class in it, and by the class that has its annotations."""
        self._keeper.keep_package(cause, cls)
        annotations = self._program.classes.get(cls.package() + "/package-info")
        is_annotated = annotations is not None and annotations in self._sites.enqueuer.live
        return self._sites.flow.class_values([cls.name] + [cls.package() + "/package-info"] * int(is_annotated))

    def _header(self, cause: Cause, cls: ClassDef) -> int:
        self._keeper.keep_attributes(cause, cls)
        return 0

    def _supertypes(self, cause: Cause, cls: ClassDef) -> int:
        self._keeper.keep_attributes(cause, cls)
        # The class of a lambda or a proxy is represented by its interface.
        return self._sites.class_bits(cause, cls.interfaces + [cls.name] * int(cls.is_interface()))

    def _generic_supertypes(self, cause: Cause, cls: ClassDef) -> int:
        self._keeper.keep_attributes(cause, cls)
        return self._sites.class_bits(cause, cls.supertype_names() + self._in_signature(cause, cls))

    def _in_signature(self, cause: Cause, cls: ClassDef) -> list[str]:
        """With the bounds of the variables that a nested class takes from its surroundings, as a type token does."""
        is_borrowing = outer_name(cls) is not None and not (cls.signature or "").startswith("<")
        scopes = keep_scopes(self._keeper, cause, cls) if is_borrowing and uses_variable(cls.signature) else []
        annotated = [cls.name] if cls.type_annotations else []  # the class stands for its annotated variables
        return classes_in_signature(cls.signature or "") + scopes + annotated

    def _enclosing_class(self, cause: Cause, cls: ClassDef) -> int:
        outer = outer_name(cls)
        if outer is None:
            return 0
        self._keeper.keep_attributes(cause, cls)
        return self._sites.class_bit(cause, outer)

    def _enclosing_method(self, cause: Cause, cls: ClassDef) -> int:
        method = enclosing_method(self._keeper, cls)
        if method is None:
            return 0
        self._keeper.keep_attributes(cause, cls)
        self._keeper.declare_member(cause, method.owner, method)
        return self._sites.values.of_members(v.CONSTRUCTORS if method.is_constructor() else v.METHODS, [method]).bit

    def _nest(self, cause: Cause, cls: ClassDef) -> int:
        host = self._program.classes.get(cls.nest_host or cls.name, cls)
        names = [host.name, *host.nest_members]
        for name in names:
            mate = self._program.classes.get(name)
            if mate is not None:
                self._sites.enqueuer.keep(mate, cause, keep.REMOVE | keep.REPACKAGE | keep.DISSOLVE | keep.LEAVE_NEST)
        return self._sites.class_bits(cause, names)

    def _member_classes(self, cause: Cause, cls: ClassDef) -> int:
        names: list[str] = []
        for holder in self._program.ancestry(cls).chain:
            if not holder.is_library:
                self._keeper.keep_member_classes(cause, holder)
                names += [inner.inner for inner in holder.inner_classes if inner.outer == holder.name]
        return self._sites.class_bits(cause, names)

    def _permitted_subclasses(self, cause: Cause, cls: ClassDef) -> int:
        if cls.permitted_subclasses is None:
            return 0
        self._keeper.keep_attributes(cause, cls)
        return self._sites.class_bits(cause, cls.permitted_subclasses)

    def _record_components(self, cause: Cause, cls: ClassDef) -> int:
        """A component is represented by its field."""
        fields = [cls.field(f"{part.name}:{part.descriptor}") for part in cls.record_components or []]
        members: list[Member] = [field for field in fields if field is not None]
        if cls.record_components is not None:
            self._keeper.keep_attributes(cause, cls)
        for member in members:
            self._keeper.declare_member(cause, cls, member)
        return self._sites.values.of_members(v.FIELDS, members).bit if members else 0

    def _enum_constants(self, cause: Cause, cls: ClassDef) -> int:
        if not cls.has(acc.ENUM):
            return 0
        keep.forbid(cls, keep.DISSOLVE, cause.as_reason())
        self._sites.enqueuer.initialize(cls, cause)
        bits = 0
        for constant_class in self._program.descendants(cls):
            bits |= self._sites.variables.exact(constant_class).bits
        return bits

    def _initialize(self, cause: Cause, cls: ClassDef) -> int:
        self._sites.enqueuer.keep(cls, cause, keep.DISSOLVE)
        return self._sites.flow.class_value(cls.name)
