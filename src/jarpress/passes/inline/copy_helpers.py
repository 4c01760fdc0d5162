"""Gives a caller that passes its own lambda or class a copy of a shared helper, so that HotSpot profiles it apart.

    count(a, x -> x > 0);  count(a, x -> x < 9);  ...      count$1(a, x -> x > 0);  count$2(a, x -> x < 9);  ...

The helpers that the argument is passed on to are copied too. A copy is in the same class and has the same code, so it
is right for any argument. Legal when the call can run no other method, nothing keeps the helper, reads its frame or
lists its class's members, and it has no call site whose copies could be told apart.
"""

from typing import Final, final

from jarpress.analysis.cost import program_bytes
from jarpress.analysis.frequencies import block_frequencies, loop_depths
from jarpress.analysis.inlining.interpretation import parameter_of
from jarpress.analysis.inlining.receivers import single_class
from jarpress.analysis.inlining.shapes import Shape
from jarpress.analysis.round_facts import RoundFacts
from jarpress.facts import keep
from jarpress.model import opcodes as op
from jarpress.model.definitions import MethodDef
from jarpress.model.descriptors import OBJECT
from jarpress.model.positions import Position
from jarpress.model.refs import MethodRef, method_ref
from jarpress.opt.context import Context
from jarpress.opt.rounds import can_edit
from jarpress.ssa.ir import Node
from jarpress.ssa.lift import lift
from jarpress.ssa.order import Dominators

_INLINED_CLASSES: Final = 2  # HotSpot inlines a call that has seen no more classes
_LEAST_CALLS: Final = 20_000  # fewer do not repay compiling each copy
_MOST_BYTES: Final = 1000  # of the copies for one call
_MOST_PARAMETERS: Final = 32  # that are searched for one argument
_LEAST_BUDGET: Final = 8000
_BUDGET_SHARE: Final = 50  # the program may grow by one part in so many
_UNKNOWN: Final = ""
_CHANGES: Final = keep.INLINE | keep.EDIT_CODE | keep.REMOVE | keep.CHANGE_POSITIONS


@final
class _Parameter:
    """A reference parameter of a method. `classes` labels the first few classes that are passed to it."""

    def __init__(self, method: MethodDef) -> None:
        self.method = method
        self.is_receiver = False  # of a call with several targets, which no trace has counted
        self.is_hot_receiver = False  # of one that is in a loop, or that a trace counted often
        self.passed_on: list[tuple[_Call, _Parameter]] = []
        self.classes: set[str] = set()


@final
class _Call:
    """A call with one target. `known` has the parameters to which it passes one class, with its label."""

    def __init__(self, caller: MethodDef, node: Node, callee: MethodDef, weight: float, is_in_loop: bool) -> None:
        self.caller = caller
        self.index = node.offset
        self.position: Position = node.position
        self.callee = callee
        self.weight = weight
        self.is_in_loop = is_in_loop
        self.known: dict[_Parameter, str] = {}


def copy_helpers(context: Context) -> None:
    survey = _Survey(context)
    for method in context.program.methods():
        if can_edit(method) and not method.is_class_initializer():
            survey.scan(method)
    survey.spread_classes()
    copier = _Copier(context)
    for call in sorted(survey.calls, key=_negated_weight):
        if call.weight > 0:
            copier.consider(call)


def _negated_weight(call: _Call) -> float:
    return -call.weight


@final
class _Survey:
    """Follows parameters to the calls that dispatch on them. `calls` are those that pass a known class."""

    def __init__(self, context: Context) -> None:
        self._facts = RoundFacts(context.dispatch(), context.program_facts)
        self._counts = context.settings.counts
        self._parameters: dict[tuple[MethodDef, int], _Parameter] = {}
        self.calls: list[_Call] = []

    def scan(self, method: MethodDef) -> None:
        assert method.code is not None
        graph = lift(method, method.code)
        dominators = Dominators(graph)
        frequencies, depths = block_frequencies(graph, dominators), loop_depths(graph, dominators)
        for node in graph.nodes():
            if isinstance(node.operand, MethodRef):
                self._scan_call(method, node, node.operand, frequencies[node.block.id], depths[node.block.id] > 0)
        graph.release()

    def spread_classes(self) -> None:
        pending = list(self._parameters.values())
        while pending:
            source = pending.pop()
            for _, target in source.passed_on:
                if len(target.classes) <= _INLINED_CLASSES and not source.classes <= target.classes:
                    target.classes |= source.classes
                    pending.append(target)

    def _parameter(self, method: MethodDef, number: int) -> _Parameter:
        if (method, number) not in self._parameters:
            self._parameters[method, number] = _Parameter(method)
        return self._parameters[method, number]

    def _scan_call(self, method: MethodDef, node: Node, ref: MethodRef, frequency: float, is_in_loop: bool) -> None:
        targets = self._facts.dispatch.targets(method.owner, node.op, ref, OBJECT, False)
        callee, counts = targets.resolved, self._counts
        if callee is None:
            return
        weight = frequency if counts is None else counts.of_call(node.position, callee.origin)
        if targets.only() is None and node.op != op.INVOKESTATIC and parameter_of(node.args[0]) >= 0:
            receiver = self._parameter(method, parameter_of(node.args[0]))
            is_counted = counts is not None and not callee.owner.is_library
            receiver.is_receiver = receiver.is_receiver or not is_counted
            receiver.is_hot_receiver |= weight >= _LEAST_CALLS if is_counted else is_in_loop
        if targets.only() is not callee or callee.owner.is_library or callee.is_constructor():
            return
        if counts is not None and counts.runs(node.position.method) > 0:
            weight = max(weight, 1.0)  # a trace leaves out rare calls, and one of them can start a long loop
        call = _Call(method, node, callee, weight, is_in_loop)
        for number, argument in enumerate(node.args):
            if argument.kind != op.REFERENCE:
                continue
            target, label = self._parameter(callee, number), single_class(self._facts, argument)
            if parameter_of(argument) >= 0:
                self._parameter(method, parameter_of(argument)).passed_on.append((call, target))
            else:
                target.classes.add(label or _UNKNOWN)
            if label is not None:
                call.known[target] = label
        if call.known:
            self.calls.append(call)


@final
class _Copier:
    """Makes the copies, within one budget for the program. Calls that pass the same classes share theirs."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._pools = context.pools()
        self._budget = max(_LEAST_BUDGET, program_bytes(context.program) // _BUDGET_SHARE)
        self._copies: dict[tuple[tuple[_Parameter, str], ...], MethodDef] = {}

    def consider(self, call: _Call) -> None:
        paths = {parameter: _path_to_receivers(parameter) for parameter in call.known}
        key = tuple([(parameter, label) for parameter, label in call.known.items() if paths[parameter]])
        if not key:
            return
        parameters = [parameter for path in paths.values() for parameter in path]
        helpers = [] if key in self._copies else list(dict.fromkeys([parameter.method for parameter in parameters]))
        decisions, problem = self._context.decisions, self._obstacle(helpers)
        what = f"copy {call.callee.describe()}"
        if problem is not None:
            decisions.decline(call.caller, what, problem, call.position)
        elif decisions.allow(call.caller, what, "a call in it then sees one class", call.position):
            if helpers:
                self._copies[key] = self._copy_all(helpers, parameters)[call.callee]
            _retarget(call.caller, call.index, self._copies[key])

    def _obstacle(self, helpers: list[MethodDef]) -> str | None:
        for helper in helpers:
            # A default method that cannot be renamed may meet another interface's names in a lambda's class.
            changes = _CHANGES | (keep.RENAME if helper.owner.is_interface() and not helper.is_static() else 0)
            if not keep.may(helper, changes):
                return keep.why_not(helper, changes)
            if not keep.may(helper.owner, keep.ADD_METHODS | keep.EDIT_CODE):
                return keep.why_not(helper.owner, keep.ADD_METHODS | keep.EDIT_CODE)
            if _shape(helper).has_identity:
                return "a copy of its call site would make other objects"
            if not self._pools.has_room(helper.owner, len(helpers)):
                return "the constant pool could overflow"
        size = sum([_shape(helper).size for helper in helpers])
        return "the copies would be too long" if size > min(_MOST_BYTES, self._budget) else None

    def _copy_all(self, helpers: list[MethodDef], parameters: list[_Parameter]) -> dict[MethodDef, MethodDef]:
        copies: dict[MethodDef, MethodDef] = {}
        for helper in helpers:
            name = self._context.fresh_name(helper.origin.name)
            copy = copies[helper] = MethodDef(helper.owner, name, helper.descriptor, helper.access)
            copy.origin, copy.code = helper.origin, helper.code
            helper.owner.add_method(copy)
            self._budget -= _shape(helper).size
        for parameter in parameters:
            for call, target in parameter.passed_on:
                if target in parameters:
                    _retarget(copies[call.caller], call.index, copies[call.callee])
        return copies


def _path_to_receivers(first: _Parameter) -> list[_Parameter]:
    """The parameters through which it reaches a hot call that sees too many classes, with itself if there are any."""
    reached = {first: False}  # whether it is passed there within a loop
    pending = [first]
    while pending and len(reached) <= _MOST_PARAMETERS:
        source = pending.pop()
        for call, target in source.passed_on:
            is_repeated = reached[source] or call.is_in_loop
            if target not in reached or (is_repeated and not reached[target]):
                reached[target] = is_repeated
                pending.append(target)
    path: dict[_Parameter, None] = {}
    for parameter, is_repeated in reached.items():
        is_hot = parameter.is_hot_receiver or (parameter.is_receiver and is_repeated)
        if is_hot and len(parameter.classes) > _INLINED_CLASSES:
            path[parameter] = None
    size = 0
    while len(path) > size:
        size = len(path)
        for parameter in reached:
            if any(target in path for _, target in parameter.passed_on):
                path[parameter] = None
    return list(path)


def _shape(method: MethodDef) -> Shape:
    assert method.code is not None
    return Shape(method, method.code)


def _retarget(caller: MethodDef, index: int, copy: MethodDef) -> None:
    """The call keeps its opcode and the class that it names, so that it links as it did."""
    assert caller.code is not None
    code = caller.code = caller.code.copy()
    ref = code.operands[index]
    assert isinstance(ref, MethodRef)
    code.operands = code.operands.copy()
    code.operands[index] = method_ref(ref.owner, copy.name, copy.descriptor, ref.on_interface)
