"""Finds straight-line code that repeats one sequence of instructions with other constants."""

from typing import Final, final

from jarpress.model import opcodes as op
from jarpress.model.code import Code
from jarpress.model.definitions import MethodDef
from jarpress.model.descriptors import STRING
from jarpress.model.refs import MethodRef, Operand, StringConstant, TypeRef
from jarpress.opt.context import Context
from jarpress.ssa.signatures import argument_count, is_node_opcode, is_terminator, result_kind

FEWEST_ROWS: Final = 12
_LONGEST_ROW: Final = 24
_STORE_LENGTH: Final = 4  # dup, the index, the value, the store
_ANY_INT: Final = -1
_ANY_TEXT: Final = -2


@final
class Repetition:
    """`rows` sequences of `width` instructions each, from the instruction `start` on."""

    def __init__(self, start: int, width: int, rows: int) -> None:
        self.start = start
        self.width = width
        self.rows = rows
        self.end = start + width * rows


def with_plain_constants(code: Code) -> Code:
    """The same body, in which a constant is repeated in place of a `dup` of it."""
    plain = code.copy()
    plain.ops, plain.args, plain.operands = code.ops.copy(), code.args.copy(), code.operands.copy()
    borders = _borders(code)
    for index in range(1, len(code.ops)):
        before = index - 1
        is_constant = plain.ops[before] == op.ICONST or isinstance(plain.operands[before], StringConstant)
        if code.ops[index] == op.DUP and is_constant and index not in borders:
            plain.ops[index], plain.args[index] = plain.ops[before], plain.args[before]
            plain.operands[index] = plain.operands[before]
    return plain


def find_repetitions(context: Context, method: MethodDef, code: Code) -> list[Repetition]:
    """Each row leaves the stack as high as it was, and no jump or handler leads into a repetition."""
    shapes = _shapes(context, code)
    found: list[Repetition] = []
    # Verifiers differ on a backward jump while there is such an object.
    unconstructed = 1 if method.is_constructor() else 0
    for index, opcode in enumerate(code.ops):
        if unconstructed == 0 and (not found or index >= found[-1].end):
            repetition = _longest_at(code, shapes, index)
            if repetition is not None:
                found.append(repetition)
        unconstructed += _new_objects(opcode, code.operands[index])
    return found


def _longest_at(code: Code, shapes: list[int], start: int) -> Repetition | None:
    best: Repetition | None = None
    for width in range(2, min(_LONGEST_ROW, (len(shapes) - start) // FEWEST_ROWS) + 1):
        if shapes[start] == shapes[start + width] and _is_balanced(code, start, width):
            end = start + width
            while end < len(shapes) and shapes[end] == shapes[end - width]:
                end += 1
            found = Repetition(start, width, (end - start) // width)
            if found.rows >= FEWEST_ROWS and (best is None or found.end > best.end):
                best = found
    return best


def _is_balanced(code: Code, start: int, width: int) -> bool:
    height = unconstructed = 0
    for index in range(start, start + width):
        opcode, operand = code.ops[index], code.operands[index]
        if opcode == op.DUP or opcode == op.DUP_X1 or op.ILOAD <= opcode <= op.ALOAD:
            height += 1
        elif opcode == op.POP or op.ISTORE <= opcode <= op.ASTORE:
            height -= 1
        elif is_node_opcode(opcode) and not (is_terminator(opcode) or opcode in (op.MONITORENTER, op.MONITOREXIT)):
            height += int(result_kind(opcode, operand) != op.VOID) - argument_count(opcode, code.args[index], operand)
        elif opcode != op.SWAP:
            return False
        unconstructed += _new_objects(opcode, operand)
    return height == 0 and unconstructed == 0


def _new_objects(opcode: int, operand: Operand | None) -> int:
    """What the instruction adds to the objects that await their constructor."""
    return -1 if isinstance(operand, MethodRef) and operand.name == "<init>" else int(opcode == op.NEW)


def _shapes(context: Context, code: Code) -> list[int]:
    """A number for each instruction. It is equal for two that one instruction in a loop can stand for."""
    borders = _borders(code)
    harmless = _harmless_stores(code, borders)
    numbers: dict[tuple[object, ...], int] = {}
    shapes: list[int] = []
    for index, opcode in enumerate(code.ops):
        operand = code.operands[index]
        # Each call site is linked on its own, and may make objects of a class of its own.
        if index in borders or opcode == op.INVOKEDYNAMIC:
            shapes.append(numbers.setdefault((index,), len(numbers)))
        elif opcode == op.ICONST:
            shapes.append(_ANY_INT)
        elif isinstance(operand, StringConstant) and not _is_name(context, operand):
            shapes.append(_ANY_TEXT)
        else:
            may_throw = (op.can_throw(opcode) or opcode == op.LDC) and index not in harmless
            position = code.positions[index] if may_throw and context.settings.naming.with_lines else None
            shapes.append(numbers.setdefault((opcode, code.args[index], operand, position), len(numbers)))
    return shapes


def _borders(code: Code) -> set[int]:
    """The instructions that are jumped to, and those at which the handlers change."""
    borders: set[int] = set()
    for handler in code.handlers:
        borders.update([handler.start, handler.end, handler.target])
    for index, opcode in enumerate(code.ops):
        if op.has_target(opcode):
            borders.update(code.jump_targets(index))
    return borders


def _harmless_stores(code: Code, borders: set[int]) -> set[int]:
    """The stores of constants with which an array literal starts. They cannot throw."""
    found: set[int] = set()
    for index, opcode in enumerate(code.ops):
        operand = code.operands[index]
        holds_texts = opcode == op.ANEWARRAY and isinstance(operand, TypeRef) and operand.text == STRING
        has_length = index > 0 and code.ops[index - 1] == op.ICONST and index not in borders
        if (opcode == op.NEWARRAY or holds_texts) and has_length:
            at = index + 1
            while _stores_constant(code, at, borders) and 0 <= code.args[at + 1] < code.args[index - 1]:
                at += _STORE_LENGTH
                found.add(at - 1)
    return found


def _stores_constant(code: Code, at: int, borders: set[int]) -> bool:
    if at + _STORE_LENGTH > len(code.ops) or any(index in borders for index in range(at, at + _STORE_LENGTH)):
        return False
    is_constant = code.ops[at + 2] == op.ICONST or isinstance(code.operands[at + 2], StringConstant)
    is_store = op.IASTORE <= code.ops[at + 3] <= op.SASTORE
    return code.ops[at] == op.DUP and code.ops[at + 1] == op.ICONST and is_constant and is_store


def _is_name(context: Context, text: StringConstant) -> bool:
    """Whether the string names a class or a field, so that renaming may have to change it."""
    return text in context.field_names or text.text.replace(".", "/") in context.program.classes
