"""Interprocedural argument propagation: joins the arguments of all calls of each method."""

from typing import final

from jarpress.analysis.dispatch import Targets
from jarpress.analysis.joins import join
from jarpress.analysis.propagation import argument_value
from jarpress.analysis.round_facts import RoundFacts
from jarpress.analysis.summaries.subject import Subject
from jarpress.facts import values
from jarpress.facts.method_facts import Call, MethodFacts
from jarpress.facts.values import Value
from jarpress.model import opcodes as op
from jarpress.model.definitions import MethodDef
from jarpress.model.descriptors import OBJECT
from jarpress.model.refs import MethodRef
from jarpress.program.resolution import resolve_method


def find_calls(subject: Subject, method_facts: MethodFacts) -> None:
    for node in subject.nodes:
        ref = node.operand
        if isinstance(ref, MethodRef):
            resolved = resolve_method(subject.facts.program, ref)
            if resolved is not None and not resolved.owner.is_library:
                arguments = [argument_value(node, position) for position in range(len(node.args))]
                method_facts.calls.append(Call(node.op, ref, arguments, bool(node.users)))


@final
class CallSites:
    """Facts from all calls. `fixed` methods have a caller that cannot be analysed or edited. `may_get_null` is about
    the receiver."""

    def __init__(self, facts: RoundFacts) -> None:
        self._facts = facts
        self._arguments: dict[Targets, list[Value]] = {}
        self.fixed: set[MethodDef] = set()
        self.result_used: set[MethodDef] = set()
        self.may_get_null: set[MethodDef] = set()

    def collect(self, caller: MethodDef, method_facts: MethodFacts) -> None:
        dispatch, program = self._facts.dispatch, self._facts.program
        for call in method_facts.calls:
            receiver = values.ANY[op.REFERENCE] if call.opcode == op.INVOKESTATIC else call.arguments[0]
            targets = dispatch.targets(caller.owner, call.opcode, call.ref, receiver.type_name, receiver.exact)
            resolved = targets.resolved
            if resolved is None:
                continue
            if call.is_result_used:
                self.result_used.add(resolved)
            if receiver.nullness != values.NOT_NULL:
                self.may_get_null.add(resolved)
            known = self._arguments.get(targets)
            if known is None:
                self._arguments[targets] = call.arguments.copy()
            else:
                for position, value in enumerate(known):
                    known[position] = join(program, value, call.arguments[position])

    def collect_unanalysed(self, method: MethodDef) -> None:
        code = method.code
        for index, ref in enumerate([] if code is None else code.operands):
            if code is not None and isinstance(ref, MethodRef):
                targets = self._facts.dispatch.targets(method.owner, code.ops[index], ref, OBJECT, False)
                self.fixed.update(targets.methods if targets.resolved is None else [targets.resolved, *targets.methods])

    def finish(self) -> None:
        facts = self._facts
        joined: dict[MethodDef, list[Value]] = {}
        for targets, arguments in self._arguments.items():
            for method in targets.methods:
                known = joined.get(method, arguments)
                joined[method] = [join(facts.program, known[position], v) for position, v in enumerate(arguments)]
        for method, arguments in joined.items():
            if method not in self.fixed and facts.handles.knows_all_uses(method):
                facts.program_facts.arguments[method] = arguments
