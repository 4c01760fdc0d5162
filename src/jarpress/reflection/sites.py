"""What the models of reflective calls share: the flow, the keeper, and ways to act on the values that reach a call."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import final

from jarpress.facts import keep
from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.flow.program_flow import ProgramFlow
from jarpress.flow.routes import Routes
from jarpress.flow.solver import FEW_OBJECTS
from jarpress.flow.texts import Slot, Text
from jarpress.flow.values import Value
from jarpress.jdk.reflection import Effect
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.reflection.keeper import Keeper
from jarpress.reflection.scope import ProgramScope
from jarpress.shake.attribute_policy import AttributePolicy
from jarpress.shake.enqueuer import Enqueuer
from jarpress.shake.roots import Cause

# It keeps what a value needs, and returns the values that the call gives for it.
Action = Callable[[Value], int]


@final
class Sites:
    """`unresolved` has, for each method, the calls in it whose target the code does not tell.

    `guesses` has the causes that keep a whole kind of class or method to be safe, by a description of that kind.
    """

    def __init__(
        self, enqueuer: Enqueuer, flow: ProgramFlow, keeper: Keeper, scope: ProgramScope, policy: AttributePolicy
    ) -> None:
        self.enqueuer = enqueuer
        self.program = enqueuer.program
        self.flow = flow
        self.variables = flow.variables
        self.solver = flow.solver
        self.values = flow.variables.values
        self.routes = Routes(flow.solver)
        self.keeper = keeper
        self.scope = scope
        self.policy = policy
        self.unresolved: dict[MethodDef, dict[MethodDef, Effect]] = {}
        self.guesses: dict[str, dict[Cause, None]] = {}
        self._results: dict[str, _Results] = {}

    def note_unresolved(self, call: Call, effect: Effect) -> None:
        self.unresolved.setdefault(call.caller, {})[call.target] = effect

    def note_guess(self, cause: Cause, kind: str) -> Cause:
        self.guesses.setdefault(kind, {})[cause] = None
        return cause

    def cause(self, call: Call, verb: str) -> Cause:
        cause = Cause(f"{verb} with {call.target.name} by", call.caller)
        cause.route = partial(self._route, call)
        return cause

    def _route(self, call: Call, cls: ClassDef) -> list[str]:
        """How the class, an instance of it, or its members reach the call. Failing that, a subclass."""
        for classes in ({cls}, set(self.program.descendants(cls))):
            for operand in call.operands:
                for value in self.values.listed(self.solver.held_by(operand)) if isinstance(operand, Cell) else []:
                    if value.cls in classes and isinstance(operand, Cell):
                        return self.routes.route(operand, value)
        return []

    def cell(self, call: Call, position: int) -> Cell:
        """The values of an operand. Of an array, its elements."""
        slot = call.operands[position]
        first = 0 if call.target.is_static() else 1
        descriptor = "" if position < first else call.target.proto.parameters[position - first]
        if descriptor.startswith("["):
            return self.variables.concrete(self.solver.loaded(slot), call.caller)
        if isinstance(slot, Cell) and slot.filter is not None:
            return slot
        return self.variables.concrete(slot, call.caller)

    def text(self, call: Call, position: int) -> Text:
        slot = call.operands[position] if position >= 0 else None
        return slot if isinstance(slot, Text) else self.solver.texts.unknown

    def output(self, call: Call) -> Slot:
        """Where the values go that a call returns, alone or in a new array or list."""
        result = call.target.proto.result
        is_array = result.startswith("[")
        if not (is_array or result == "Ljava/util/List;") or call.result is self.solver.nothing:
            return call.result
        container = self.solver.new_container(is_array, call.caller)
        self.solver.offer_container(call.result, container)
        if result.startswith("[["):
            self.solver.add_container(container.inbound, container)
        return container.inbound

    def output_cell(self, call: Call) -> Cell:
        """The elements of the array that a call returns."""
        output = self.output(call)
        return output if isinstance(output, Cell) else self.solver.nothing

    def if_few(self, source: Cell) -> Cell:
        """For trusted rules. Once many values reach a variable, the code does not tell which, and the rules must."""
        target = self.solver.new(None, source.place)
        self.solver.watch(source, partial(self._pass_if_few, source, target))
        return target

    def _pass_if_few(self, source: Cell, target: Cell, bits: int) -> None:
        is_few = (source.bits & ~self.values.without_class()).bit_count() <= FEW_OBJECTS
        self.solver.add(target, bits if is_few else bits & self.values.without_class() | v.VAGUE)

    def apply(self, subject: Cell, purpose: str, action: Action, result: Slot) -> None:
        """Acts on each value that reaches the subject. For one purpose, a value is acted on at most twice: by itself,
        and as a part of the pool."""
        if purpose not in self._results:
            self._results[purpose] = _Results()
        application = _Application(self, self._results[purpose], action, result)
        self.solver.watch(subject, application.receive, application.receive_pooled)

    def class_bit(self, cause: Cause, name: str | None) -> int:
        """Reflection hands out the `Class` of a class that the code need not name."""
        cls = None if name is None else self.program.find(name)
        if cls is None:
            return v.LIBRARY
        if not cls.is_library:
            self.enqueuer.need(cls, cause)
            if keep.may(cls, keep.UNBOX) or keep.may(cls, keep.MERGE_VERTICALLY) or keep.may(cls, keep.INLINE_CLASS):
                keep.forbid(cls, keep.DISSOLVE, cause.as_reason())
        return self.values.of_class(v.CLASS, cls).bit

    def class_bits(self, cause: Cause, names: list[str]) -> int:
        bits = 0
        for name in names:
            bits |= self.class_bit(cause, name)
        return bits


@final
class _Results:
    """What the values, and the parts of the pool, have given for one purpose. Many calls get the same set at once."""

    def __init__(self) -> None:
        self.by_value: dict[Value, list[Value]] = {}
        self.by_part: dict[Cell, Cell] = {}
        self.latest_set = 0
        self.latest_result = 0


@final
class _Application:
    """One call's action, which watches its subject."""

    def __init__(self, sites: Sites, results: _Results, action: Action, result: Slot) -> None:
        self._sites = sites
        self._results = results
        self._action = action
        self._result = result

    def receive(self, bits: int) -> None:
        values, results = self._sites.values, self._results
        unshared = bits & values.without_class()  # what markers and unknown classes mean depends on the call
        shared = bits ^ unshared
        found = results.latest_result if shared == results.latest_set else self._act(shared)
        if shared.bit_count() > 1:
            results.latest_set, results.latest_result = shared, found
        for value in values.listed(unshared):
            found |= self._action(value)
        self._sites.solver.offer(self._result, found)

    def _act(self, bits: int) -> int:
        values, by_value = self._sites.values, self._results.by_value
        found: list[Value] = []
        for value in values.listed(bits):
            known = by_value.get(value)
            if known is None:
                known = by_value[value] = values.listed(self._action(value))
            found += known
        return values.set_of(found)

    def receive_pooled(self, part: Cell) -> None:
        solver, by_part = self._sites.solver, self._results.by_part
        if part not in by_part:
            by_part[part] = solver.new(None, None)
            solver.watch(part, partial(self._act_on_pooled, by_part[part]))
        solver.connect(by_part[part], self._result)

    def _act_on_pooled(self, results: Cell, bits: int) -> None:
        found = 0
        for value in self._sites.values.listed(bits):
            given = self._action(value)
            if given:
                found |= given
        self._sites.solver.add(results, found)


def program_class(value: Value) -> ClassDef | None:
    """The class of the program that a value is an instance or the `Class` of."""
    cls = value.cls
    return cls if cls is not None and value.kind <= v.CLASS and not cls.is_library else None
