"""Tells which methods run only once, for decisions that trade speed for size."""

from jarpress.analysis.round_facts import RoundFacts
from jarpress.model import opcodes as op
from jarpress.model.code import Code
from jarpress.model.definitions import MethodDef
from jarpress.model.refs import MethodRef


def runs_once(facts: RoundFacts, method: MethodDef) -> bool:
    """Whether it is a static initializer, or its only call is in a method that runs once, outside any loop."""
    seen: set[MethodDef] = set()
    while not method.is_class_initializer():
        callers = facts.usage.sites.get(method, {})
        if sum(callers.values()) != 1 or method in facts.usage.dispatched or not facts.handles.knows_all_uses(method):
            return False
        seen.add(method)
        caller = next(iter(callers))
        if caller in seen or caller.code is None or _is_called_in_loop(caller.code, method):
            return False
        method = caller
    return True


def _is_called_in_loop(code: Code, callee: MethodDef) -> bool:
    earliest = len(code.ops)  # to which an instruction from here on jumps
    for index in range(len(code.ops) - 1, -1, -1):
        ref = code.operands[index]
        if op.has_target(code.ops[index]):
            earliest = min(earliest, min(code.jump_targets(index)))
        elif earliest <= index and isinstance(ref, MethodRef) and ref.key == callee.key:
            return True
    return False
