"""The variables of the analysis: those of fields, parameters and results, and those that stand for whole types."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from jarpress.flow import static_types as st
from jarpress.flow import values as v
from jarpress.flow.cells import Cell, Container
from jarpress.flow.solver import Solver
from jarpress.flow.static_types import MIRROR_KINDS, StaticTypes, is_collection
from jarpress.flow.texts import Slot
from jarpress.flow.values import Filter, Values
from jarpress.jdk.reflection import BINDERS
from jarpress.model.definitions import ClassDef, Definition, FieldDef, Member, MethodDef
from jarpress.model.descriptors import THROWABLE, class_in_descriptor, name_of
from jarpress.model.refs import StringConstant
from jarpress.program.hierarchy import Program

_CONCRETE_KINDS: Final = list(range(v.OBJECT, v.UNKNOWN_OBJECT + 1))


@final
class Proxies:
    """What passes between all dynamic proxies and all invocation handlers."""

    def __init__(self, solver: Solver) -> None:
        self.instances = solver.new(None, None)
        self.methods = solver.new(None, None)
        self.arguments = solver.new_container(True, None)
        solver.link(solver.compared, self.arguments.inbound)
        self.results = solver.new(None, None)
        self.container = Container(self.arguments.inbound, self.results, False, None)
        array = solver.new(None, None)
        solver.add_container(array, self.arguments)
        self.handler_slots: list[Slot] = [self.instances, self.methods, array, self.results]


@final
class Variables:
    """Makes variables by static type.

    `shown` collects what may be turned into text, and `foreign` what a `--lib` gets. `in_messages` has that whose text
    goes only into the messages of exceptions, and `in_read_messages` the same once the program can read a message.
    `printed` has the objects whose text holds no name but that of `Object.toString`.
    """

    def __init__(self, program: Program, expands_pool: bool, on_cast: Callable[[int, str], None]) -> None:
        self.program = program
        self.values = Values(program)
        self.solver = Solver(self.values, expands_pool, on_cast)
        self.types = StaticTypes(program)
        self._concrete = self.values.new_filter("", _CONCRETE_KINDS, False, False)
        self._known = self.values.new_filter("", list(range(v.OBJECT, v.UNKNOWN_CLASS)), True, True)
        self._known.mask |= v.STREAMED
        self._unknown = self.values.new_filter("", [v.UNKNOWN_CLASS, v.UNKNOWN_OBJECT], False, False)
        self._filters: dict[str, Filter] = {}
        self._families: dict[str, Cell] = {}
        self._exact: dict[ClassDef, Cell] = {}
        self._instances: dict[str, list[Cell]] = {}  # the exact cells of the subtypes of each type
        self._class_containers: dict[ClassDef, Container] = {}
        self._members: dict[Member, list[Slot]] = {}
        self._formatted: dict[str, Cell] = {}
        self._everything = self.values.new_filter("", _CONCRETE_KINDS, True, True)
        self.shown = self.new_sink()
        self.foreign = self.new_sink()
        self.printed = self.new_sink()
        self.in_messages = self.new_sink()
        self.reads_messages = False
        self.in_read_messages = self.solver.new(self._concrete, None)
        self.found_by_loaders = self.solver.new(None, None)  # the classes that the program's own class loaders return
        self.proxies = Proxies(self.solver)
        self.explained_packages: set[str] = set()  # of libraries whose reflection a plug-in accounts for

    def new(self, descriptor: str, place: Definition | None) -> Slot:
        """A variable of the type. For a type that is not followed, all its instances."""
        treatment = self.types.treatment(descriptor)
        if treatment == st.IGNORED:
            return self.solver.nothing
        if treatment == st.TEXT:
            return self.solver.texts.new()
        if treatment == st.BY_TYPE:
            return self.family(descriptor)
        return self.solver.new(None if treatment == st.ANY else self._filter(descriptor, treatment), place)

    def concrete(self, source: Slot, place: Definition | None) -> Cell:
        """A variable of its own with the values of another, but not the containers."""
        cell = self.solver.new(self._concrete, place)
        self.solver.connect(source, cell)
        return cell

    def new_sink(self) -> Cell:
        """Like `concrete`, but it also gets the contents of containers."""
        return self.solver.new_sink(self._everything)

    def without_unknown(self, source: Slot, place: Definition) -> Cell:
        """What passes a cast to a type that the code does not name. Unknown objects have been bounded by then."""
        cell = self.solver.new(self._known, place)
        self.solver.connect(source, cell)
        return cell

    def only_unknown(self, source: Slot) -> Cell:
        """The unknown classes and objects in a variable."""
        cell = self.solver.new(self._unknown, None)
        self.solver.connect(source, cell)
        return cell

    def containers_of(self, source: Slot) -> Cell:
        cell = self.solver.new(self.solver.views, None)
        self.solver.connect(source, cell)
        return cell

    def of_member(self, member: Member) -> list[Slot]:
        """A method's parameters after the receiver and then its result, or a field's value."""
        slots = self._members.get(member)
        if slots is None:
            proto = member.proto if isinstance(member, MethodDef) else None
            descriptors = [member.descriptor] if proto is None else [*proto.parameters, proto.result]
            slots = self._members[member] = [self.new(descriptor, member) for descriptor in descriptors]
            if isinstance(member, FieldDef) and isinstance(member.constant, StringConstant):
                self.solver.connect(self.solver.texts.constant(member.constant.text), slots[0])
        return slots

    def family(self, descriptor: str) -> Cell:
        """All instances of a type."""
        cell = self._families.get(descriptor)
        if cell is None:
            is_array = descriptor.startswith("[")
            passing = Filter("" if is_array else name_of(descriptor), 0, False, False)
            cell = self._families[descriptor] = self.solver.new_fixed(passing)
            cls = self.program.find(class_in_descriptor(descriptor) or "")
            if is_array:
                elements = self.family(descriptor[1:])
                self.solver.add_container(cell, Container(elements, elements, True, None))
                if cls is not None and not cls.is_library:
                    self.solver.add(cell, self.values.of_class(v.ARRAY, cls).bit)
            elif cls is not None:
                for exact in self._instances.get(cls.name, []):
                    self._include(cell, exact)
                if self.types.hides_collection(cls):
                    self.solver.add_container(cell, self.solver.escaped)
        return cell

    def add_array(self, descriptor: str) -> None:
        """The program makes an array whose type is not followed. It is also an array of its elements' supertypes."""
        cls = self.program.classes.get(class_in_descriptor(descriptor) or "")
        if cls is not None:
            dimensions = descriptor[: descriptor.index("L")]
            for name in self.program.ancestry(cls).types:
                wider = f"{dimensions}L{name};"
                if self.types.treatment(wider) == st.BY_TYPE:
                    self.solver.add(self.family(wider), self.values.of_class(v.ARRAY, cls).bit)

    def exact(self, cls: ClassDef) -> Cell:
        """The instances of a class of the program, without those of its subclasses."""
        cell = self._exact.get(cls)
        if cell is None:
            cell = self._exact[cls] = self.solver.new_fixed(Filter(cls.name, 0, False, False))
            self.solver.add(cell, self.values.of_class(v.OBJECT, cls).bit)
            container = self.container_of(cls)
            if container is not None:
                self.solver.add_container(cell, container)
            for name in self.program.ancestry(cls).types:
                self._instances.setdefault(name, []).append(cell)
                family = self._families.get(f"L{name};")
                if family is not None:
                    self._include(family, cell)
        return cell

    def container_of(self, cls: ClassDef) -> Container | None:
        """All instances of a class that implements a collection or function type are one container."""
        container = self._class_containers.get(cls)
        if container is None:
            types = self.program.ancestry(cls).types
            if any(is_collection(ancestor) for ancestor in types.values()):
                container = self._class_containers[cls] = self.new_code_container(cls, cls)
        return container

    def new_code_container(self, cls: ClassDef, place: Definition) -> Container:
        ancestry = self.program.ancestry(cls)
        container = Container(self.solver.new(None, place), self.solver.new(None, place), False, ancestry.types)
        if any(is_collection(ancestor) for ancestor in ancestry.chain):
            self.solver.link(container.inbound, container.outbound)
        if any(self.types.hides_collection(ancestor) for ancestor in ancestry.types.values()):
            self.solver.escape(container)
        return container

    def can_show_name(self, slot: Slot) -> bool:
        """Whether the text of a value in the variable may hold the name of a class, other than through its own code."""
        if not isinstance(slot, Cell) or not slot.is_fixed:
            return isinstance(slot, Cell)
        cls = None if slot.filter is None else self.program.find(slot.filter.name)
        if cls is None:
            return any(array.is_array and self.can_show_name(array.outbound) for array in slot.containers or {})
        inherits_text = not cls.is_library and any(is_collection(parent) for parent in self.program.ancestry(cls).chain)
        return inherits_text or cls.is_interface() or self.program.inherits(cls, THROWABLE)

    def turn_into_text(self, slot: Slot, is_only_message: bool) -> None:
        if is_only_message:
            self.show_in_message(slot)
        elif self.can_show_name(slot):
            self.show(slot)
        else:
            self.solver.connect(slot, self.printed)

    def show(self, slot: Slot) -> None:
        """The values may be turned into text, and so may the elements of a collection."""
        self.solver.connect(slot, self.shown)
        passing = slot.filter if isinstance(slot, Cell) and slot.is_fixed else None
        cls = None if passing is None else self.program.find(passing.name)
        if cls is not None and self.program.inherits(cls, THROWABLE):
            self.read_messages()

    def show_in_message(self, slot: Slot) -> None:
        self.solver.connect(slot, self.in_messages)

    def read_messages(self) -> None:
        self.reads_messages = True
        self.solver.link(self.in_messages, self.in_read_messages)

    def formatted_by(self, package: str) -> Cell:
        """What the program hands to the printers and formats of a package of the JDK, which it may have overridden."""
        if package not in self._formatted:
            self._formatted[package] = self.solver.new(None, None)
        return self._formatted[package]

    def lend(self, slot: Slot) -> None:
        """The values go to code that may keep them, hand them back, or turn them into text."""
        self.solver.connect(slot, self.solver.pool)
        self.show(slot)

    def is_foreign(self, cls: ClassDef) -> bool:
        """Whether it belongs to a library that may do anything with what it is given."""
        return (cls.is_foreign and cls.package() not in self.explained_packages) or cls.name.startswith(BINDERS)

    def hand_to_library(self, slot: Slot) -> None:
        """The values go to a `--lib` jar."""
        self.lend(slot)
        self.solver.connect(slot, self.foreign)

    def _include(self, family: Cell, exact: Cell) -> None:
        self.solver.add(family, exact.bits)
        for container in list(exact.containers or {}):
            self.solver.add_container(family, container)

    def _filter(self, descriptor: str, treatment: int) -> Filter:
        name = "" if treatment == st.ARRAY else name_of(descriptor)
        passing = self._filters.get(name)
        if passing is None:
            kinds = [v.ARRAY] if treatment == st.ARRAY else MIRROR_KINDS.get(name, [])
            takes_arrays, takes_collections = treatment == st.ARRAY, treatment == st.COLLECTION
            passing = self._filters[name] = self.values.new_filter(name, kinds, takes_arrays, takes_collections)
        return passing
