"""Finds the casts and `instanceof` tests that would have to look at a class id if their class were merged."""

from typing import Final, final

from jarpress.analysis.inlining.budgets import room_below_limits
from jarpress.classfile.encoding import code_bytes
from jarpress.facts import keep
from jarpress.model import opcodes as op
from jarpress.model.code import Code
from jarpress.model.definitions import MethodDef
from jarpress.model.refs import TypeRef
from jarpress.program.hierarchy import Program

_MOST_ADDED_BYTES: Final = 5  # the id and the call


@final
class TestsOfClass:
    """The tests for one class. `fixed_in` is a method in which one of them cannot be changed."""

    def __init__(self) -> None:
        self.casts = 0
        self.questions = 0  # by `instanceof`
        self.methods: dict[MethodDef, None] = {}
        self.fixed_in: MethodDef | None = None


def find_type_tests(program: Program) -> dict[str, TestsOfClass]:
    """By the name of the class, for those of the program that have no subtypes."""
    leaves = {name for name, cls in program.classes.items() if not program.children(cls)}
    found: dict[str, TestsOfClass] = {}
    for method in program.methods():
        code = method.code
        if code is None or (op.CHECKCAST not in code.ops and op.INSTANCEOF not in code.ops):
            continue
        sites = {index: name for index, name in open_tests(code).items() if name in leaves}
        is_fixed = bool(sites) and not _can_grow(method, code, _MOST_ADDED_BYTES * len(sites))
        for index, name in sites.items():
            tests = found.setdefault(name, TestsOfClass())
            tests.casts += int(code.ops[index] == op.CHECKCAST)
            tests.questions += int(code.ops[index] == op.INSTANCEOF)
            tests.methods[method] = None
            if is_fixed:
                tests.fixed_in = method
    return found


def open_tests(code: Code) -> dict[int, str]:
    """The type that each test names, by the index of the instruction. This leaves out the cast of a local variable
    that has just passed `instanceof` for the same type, with no other path leading to it."""
    entered = {handler.target for handler in code.handlers}
    for index, opcode in enumerate(code.ops):
        if op.has_target(opcode):
            entered.update(code.jump_targets(index))
    found: dict[int, str] = {}
    passed: dict[int, str] = {}  # by slot
    for index, opcode in enumerate(code.ops):
        operand = code.operands[index]
        if index in entered:
            passed.clear()
        if op.ISTORE <= opcode <= op.ASTORE:
            passed.pop(code.args[index], None)
        elif (opcode == op.CHECKCAST or opcode == op.INSTANCEOF) and isinstance(operand, TypeRef):
            slot = _slot_on_top(code, index, entered)
            if opcode == op.INSTANCEOF or passed.get(slot) != operand.text:
                found[index] = operand.text
            # The variable is of the type wherever the jump is not taken.
            if opcode == op.INSTANCEOF and slot >= 0 and code.ops[index + 1] == op.IFEQ:
                passed[slot] = operand.text
    return found


def _slot_on_top(code: Code, index: int, entered: set[int]) -> int:
    """The slot that holds the operand of the instruction, or -1."""
    if index in entered:
        return -1
    is_copied = code.ops[index - 1] == op.ASTORE and code.ops[index - 2] == op.DUP and index - 1 not in entered
    return code.args[index - 1] if is_copied or code.ops[index - 1] == op.ALOAD else -1


def _can_grow(method: MethodDef, code: Code, growth: int) -> bool:
    return keep.may_edit(method) and not code.type_annotations and growth <= room_below_limits(code_bytes(code), False)
