"""Encodes the constants in which the rows of a repetition differ: the ints in one string, and the texts in another.

An int is stored as its difference from a base, such as the int above it, if that takes far fewer bytes.
"""

from typing import Final, final

from jarpress.classfile.format import MAX_UTF8_BYTES
from jarpress.model import opcodes as op
from jarpress.model.code import Code
from jarpress.model.refs import StringConstant
from jarpress.passes.tables.repetitions import Repetition
from jarpress.support.text import encode_modified_utf8

# The bases.
ZERO: Final = 0
ROW_NUMBER: Final = 1
ABOVE: Final = 2
LEFT: Final = 3

_MOST_INT_BYTES: Final = 6
_SPECIAL_IN_PATTERNS: Final = "\\^$.|?*+()[]{}"


@final
class IntColumn:
    """Each value is the sum of its base, the `bias`, and one character of each plane, of which the first is the more
    significant. `above_first` is the base of the first row, if that is `ABOVE`."""

    def __init__(self, values: list[int], base: int, bases: list[int]) -> None:
        self.values = values
        self.base = base
        self.above_first = bases[0]
        self.offset = 0  # of its first plane in the table's string
        self.is_base = base == ABOVE
        rests = [_wrapped(value - bases[row]) for row, value in enumerate(values)]
        lowest, span = min(rests), max(rests) - min(rests)
        shifts = [] if span == 0 else [0] if span < 0xFFFF else [16, 0]
        # The character 0 takes two bytes.
        self.bias = _wrapped(lowest - sum([1 << shift for shift in shifts]))
        self.planes = ["".join([chr((rest - self.bias) >> shift & 0xFFFF) for rest in rests]) for shift in shifts]
        self.size = len(encode_modified_utf8("".join(self.planes)))


@final
class Table:
    """The columns of a repetition, by the place of their instruction in a row. `texts` has where each column of texts
    starts among the pieces of `packed_texts`. There is no `separator` if the texts use every character."""

    def __init__(self, code: Code, repetition: Repetition) -> None:
        self.repetition = repetition
        self.ints: dict[int, IntColumn] = {}
        self.texts: dict[int, int] = {}
        self.packed_ints = ""
        pieces: list[str] = []
        left: IntColumn | None = None
        for place in range(repetition.width):
            indices = range(repetition.start + place, repetition.end, repetition.width)
            values = [code.args[index] for index in indices if code.ops[index] == op.ICONST]
            operands = [code.operands[index] for index in indices]
            texts = [operand.text for operand in operands if isinstance(operand, StringConstant)]
            if len(set(values)) > 1:
                left = self.ints[place] = _shortest_column(values, left)
                left.offset = len(self.packed_ints)
                self.packed_ints += "".join(left.planes)
            elif len(set(texts)) > 1:
                self.texts[place] = len(pieces)
                pieces += texts
        unusable = set("".join(pieces) + _SPECIAL_IN_PATTERNS)
        self.separator = _first_character_outside(unusable)
        self.packed_texts = self.separator.join(pieces)


def tables_of(code: Code, repetition: Repetition) -> list[Table]:
    """As many as it takes for each string to fit in a constant."""
    tables: list[Table] = []
    start, width = repetition.start, repetition.width
    int_bytes = text_bytes = 0
    for row_start in range(start, repetition.end, width):
        row_ints = _MOST_INT_BYTES * code.ops[row_start : row_start + width].count(op.ICONST)
        texts = [text for text in code.operands[row_start : row_start + width] if isinstance(text, StringConstant)]
        row_texts = sum([len(encode_modified_utf8(text.text)) + 3 for text in texts])
        if max(int_bytes + row_ints, text_bytes + row_texts) > MAX_UTF8_BYTES:
            tables.append(Table(code, Repetition(start, width, (row_start - start) // width)))
            start, int_bytes, text_bytes = row_start, 0, 0
        int_bytes, text_bytes = int_bytes + row_ints, text_bytes + row_texts
    tables.append(Table(code, Repetition(start, width, (repetition.end - start) // width)))
    return [table for table in tables if table.separator and table.repetition.rows > 1]


def _shortest_column(values: list[int], left: IntColumn | None) -> IntColumn:
    plain = IntColumn(values, ZERO, [0] * len(values))
    others = [
        IntColumn(values, ROW_NUMBER, list(range(len(values)))),
        IntColumn(values, ABOVE, [_wrapped(2 * values[0] - values[1]), *values]),
    ]
    if left is not None:
        others.append(IntColumn(values, LEFT, left.values))
    best = min(others, key=_size_of)
    # Values that recur deflate well, and their differences need not.
    if 4 * best.size > 3 * plain.size:
        return plain
    if left is not None and best.base == LEFT:
        left.is_base = True
    return best


def _size_of(column: IntColumn) -> int:
    return column.size


def _first_character_outside(unusable: set[str]) -> str:
    for unit in range(1, 0xD800):
        if chr(unit) not in unusable:
            return chr(unit)
    return ""


def _wrapped(number: int) -> int:
    return (number + (1 << 31) & 0xFFFFFFFF) - (1 << 31)
