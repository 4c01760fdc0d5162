"""What a call into the JDK does with the references that it is given.

The JDK's code is not analysed. A generic method of a collection, a stream or a function can move a value only between
the places that its signature gives the same type variable, so its constraints are read from that signature. Any other
method may keep what it gets, and may return whatever any such method was given: it uses the pool.
"""

from __future__ import annotations

from functools import partial
from typing import Final, final

from jarpress.flow import static_types as st
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell, Container
from jarpress.flow.generic_types import EXTENDS, SUPER, UNBOUNDED, GenericType, MethodSignature
from jarpress.flow.static_types import is_collection, is_parametric
from jarpress.flow.texts import Slot
from jarpress.flow.variables import Variables
from jarpress.jdk.reflection import hashes_argument
from jarpress.model import access as acc
from jarpress.model.definitions import MethodDef
from jarpress.model.descriptors import ENUM, OBJECT, OBJECT_DESCRIPTOR, RECORD, THROWABLE

# Their instance methods keep no hold of the receiver.
_PLAIN_SUPERCLASSES: Final = (OBJECT, ENUM, RECORD, THROWABLE, "java/lang/Comparable")
_FUNCTIONS: Final = ("java/util/function/", "java/util/Comparator")
_COMPARATOR: Final = "Ljava/util/Comparator;"
_OBJECTS: Final = f"[L{OBJECT};"
_WILDCARD_ARGUMENTS: Final = [GenericType(UNBOUNDED, f"L{OBJECT};", [])]


@final
class JdkCalls:
    """Adds the constraints of one call at a time."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self._solver = variables.solver
        self._signatures: dict[MethodDef, MethodSignature] = {}
        # Of the call at hand:
        self._caller: MethodDef | None = None
        self._is_parametric = False
        self._receiver: Cell = self._solver.nothing
        self._own: dict[str, Cell] = {}

    def signature(self, method: MethodDef) -> MethodSignature:
        signature = self._signatures.get(method)
        if signature is None:
            signature = self._signatures[method] = MethodSignature(method)
        return signature

    def add(self, call: Call) -> None:
        target, solver = call.target, self._solver
        signature = self.signature(target)
        first = 0 if target.is_static() else 1
        receiver = call.operands[0] if first else solver.nothing
        self._caller, self._own = call.caller, {}
        self._is_parametric = _is_parametric_method(target)
        self._receiver = receiver if isinstance(receiver, Cell) else solver.nothing
        if self._is_parametric:
            self._add_parametric(call, signature, call.operands[first:])
            return
        if target.owner.name not in _PLAIN_SUPERCLASSES and not target.is_constructor():
            solver.connect(receiver, solver.pool)
        for position, parameter in enumerate(signature.parameters):
            self._give(call.operands[first + position], parameter)
        self._take(call.result, signature.result)

    def _add_parametric(self, call: Call, signature: MethodSignature, arguments: list[Slot]) -> None:
        solver, receiver = self._solver, self._receiver
        self._own = {name: solver.new(None, call.caller) for name in signature.bounds}
        for name, bounds in signature.bounds.items():
            for bound in bounds:
                if bound.variable or self._treatment(bound) == st.COLLECTION:
                    self._give(self._own[name], bound)
        for position, parameter in enumerate(signature.parameters):
            if self._treatment(parameter) == st.MIRROR:
                self._give_class(parameter, signature)
            elif parameter.variable or parameter.arguments:
                self._give(arguments[position], parameter)
            if parameter.descriptor == _COMPARATOR and call.target.is_constructor():
                solver.link(solver.key, solver.stored(arguments[position]))
        if any(parameter.descriptor == _OBJECTS and not parameter.variables() for parameter in signature.parameters):
            # As `Spliterators.spliterator` does, it may take the elements of a plain array for any type.
            for cell in self._own.values():
                solver.link(solver.anything, cell)
        self._note_keys(call, signature, arguments)
        result = signature.result
        if receiver is not solver.nothing:
            self._call_overrides(call, arguments)
        if not isinstance(call.result, Cell) or call.result is solver.nothing:
            solver.connect(solver.anything, call.result)
        elif self._is_view(result):
            solver.link(self._variables.containers_of(receiver), call.result)
            if arguments and call.target.owner.name.startswith(_FUNCTIONS):
                # As with `andThen`, what is passed to the result goes to the argument too.
                solver.watch_containers(receiver, partial(self._pass_on, solver.loaded(receiver)))
            if any(argument.arguments for argument in result.arguments):
                # The entries of a map are views of it too.
                solver.link(self._variables.containers_of(receiver), solver.stored(receiver))
        else:
            self._take(call.result, result)

    def _note_keys(self, call: Call, signature: MethodSignature, arguments: list[Slot]) -> None:
        """A search compares its key with the receiver's elements, and so does adding to a set. For `removeAll`,
        `equals` and their kin, the elements of each side are keys to the other."""
        solver, keys, searched = self._solver, self._solver.keys, self._solver.searched
        for position, parameter in enumerate(signature.parameters):
            is_key = not parameter.variable and parameter.descriptor == OBJECT_DESCRIPTOR
            if is_key or (position == 0 and hashes_argument(call.target)):
                solver.connect(arguments[position], keys if is_key else searched)
                solver.link(solver.loaded(self._receiver), searched)
            if call.target.name == "equals" or any(part.variable == UNBOUNDED for part in parameter.arguments):
                solver.link(solver.loaded(arguments[position]), keys)
                solver.link(solver.loaded(self._receiver), keys)

    def _pass_on(self, target: Cell, function: Container) -> None:
        if function.types is not None:
            self._solver.link(function.inbound, target)

    def _call_overrides(self, call: Call, arguments: list[Slot]) -> None:
        """The receiver's class may be the program's own."""
        solver, receiver = self._solver, self._receiver
        for argument in arguments:
            if isinstance(argument, Cell) and argument is not solver.nothing:
                solver.link(argument, solver.passed(receiver))
        if isinstance(call.result, Cell) and not call.result.is_fixed:
            solver.link(solver.returned(receiver), call.result)
            if arguments and not call.target.has(acc.ABSTRACT) and call.target.owner.is_interface():
                solver.link(solver.stored(receiver), solver.loaded(receiver))

    def _is_view(self, result: GenericType) -> bool:
        """Whether it is a collection of the receiver's own elements, such as an iterator."""
        if self._treatment(result) != st.COLLECTION or self._receiver is self._solver.nothing:
            return False
        names = result.variables()
        is_plain = all(argument.variable or argument.arguments for argument in result.arguments)
        return is_plain and bool(names) and not any(name in self._own or name == UNBOUNDED for name in names)

    def _treatment(self, generic: GenericType) -> int:
        return self._variables.types.treatment(generic.descriptor)

    def _give_class(self, parameter: GenericType, signature: MethodSignature) -> None:
        """With a `Class<E>` the JDK can come by objects of its own, as `EnumSet.allOf` does."""
        for name in parameter.variables():
            if name in self._own:
                bound = signature.bounds[name][0]
                is_typed = self._treatment(bound) == st.BY_TYPE
                source = self._variables.family(bound.descriptor) if is_typed else self._solver.anything
                self._solver.link(source, self._own[name])

    def _variable(self, name: str, is_written: bool) -> Cell:
        solver = self._solver
        if name == UNBOUNDED and name not in self._own:
            self._own[name] = solver.new(None, self._caller)
        if name in self._own:
            return self._own[name]
        return solver.stored(self._receiver) if is_written else solver.loaded(self._receiver)

    def _give(self, slot: Slot, generic: GenericType) -> None:
        """The JDK gets the values of a variable, as this type."""
        solver, treatment = self._solver, self._treatment(generic)
        if not isinstance(slot, Cell) or slot is solver.nothing or treatment <= st.TEXT:
            return
        if generic.variable and self._is_parametric:
            solver.link(slot, self._variable(generic.variable, True))
        elif (treatment != st.COLLECTION and treatment != st.ARRAY) or (
            not self._is_parametric and self._holds_references(generic)
        ):
            self._variables.lend(slot)
        else:
            for argument in generic.arguments or _WILDCARD_ARGUMENTS:
                if argument.variance != SUPER:
                    self._give(solver.loaded(slot), argument)
                if argument.variance != EXTENDS:
                    self._take(solver.stored(slot), argument)

    def _take(self, slot: Slot, generic: GenericType) -> None:
        """The JDK puts values of this type into a variable."""
        solver, treatment = self._solver, self._treatment(generic)
        if not isinstance(slot, Cell):
            solver.connect(solver.anything, slot)
        elif slot is solver.nothing or treatment <= st.TEXT:
            return
        elif generic.variable and self._is_parametric:
            solver.link(self._variable(generic.variable, False), slot)
        elif treatment == st.BY_TYPE:
            solver.link(self._variables.family(generic.descriptor), slot)
        elif treatment != st.COLLECTION and treatment != st.ARRAY:
            self._take_unknown(slot, generic)
        elif not self._is_parametric and self._holds_references(generic):
            solver.offer_container(slot, solver.escaped)
        elif not slot.is_fixed:
            container = solver.new_container(treatment == st.ARRAY, self._caller)
            solver.offer_container(slot, container)
            for argument in generic.arguments or _WILDCARD_ARGUMENTS:
                self._take(container.inbound, argument)
                self._give_back(container.outbound, argument)

    def _give_back(self, contents: Cell, generic: GenericType) -> None:
        """What the program stores in a container of the JDK's making. Only a type variable can carry it further."""
        if generic.variables():
            self._give(contents, generic)

    def _take_unknown(self, slot: Cell, generic: GenericType) -> None:
        typed = self._variables.new(generic.descriptor, self._caller)
        self._solver.connect(self._solver.anything, typed)
        self._solver.connect(typed, slot)
        if UNBOUNDED in self._own:
            self._solver.link(self._own[UNBOUNDED], slot)
        if self._is_parametric:
            self._solver.link(self._solver.loaded(self._receiver), slot)

    def _holds_references(self, generic: GenericType) -> bool:
        """Whether a container of this type can hold what the analysis follows, unlike a `List<String>`."""
        for argument in generic.arguments or _WILDCARD_ARGUMENTS:
            treatment = self._treatment(argument)
            if treatment == st.ANY or treatment == st.MIRROR or argument.variance == SUPER:
                return True
            if (treatment == st.COLLECTION or treatment == st.ARRAY) and self._holds_references(argument):
                return True
        return False


def _is_parametric_method(method: MethodDef) -> bool:
    owner = method.owner
    if is_collection(owner):
        return True
    is_generic = method.signature is not None and method.signature.startswith("<")
    return is_generic and is_parametric(owner) and (method.is_static() or owner.name.startswith("java/util/stream/"))
