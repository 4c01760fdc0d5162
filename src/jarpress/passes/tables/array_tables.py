"""Rerolls code that repeats itself with other constants into a loop, which takes the constants from strings.

    a[0] = 7; a[1] = 300; a[2] = 9; ...      char[] c = "...".toCharArray(); for (...) a[i] = c[i] + 6;
    map.put("lt", 60); map.put("gt", 62); ...      for (...) map.put(texts[i].intern(), c[i] + 59);

Legal because the loop runs the same instructions with the same values. Strings are interned, as literals are. Unlike
literals they can be collected, so they are not packed in a program that holds objects weakly. If lines are kept, what
can throw must be on the same line in every row. Only methods that run once are changed, since the loop is slower.
"""

from collections import Counter
from typing import Final, final

from jarpress.analysis.round_facts import RoundFacts
from jarpress.analysis.run_once import runs_once
from jarpress.classfile.encoding import instruction_bytes, ldc_constant
from jarpress.facts import keep
from jarpress.model import opcodes as op
from jarpress.model.code import Code
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.refs import Operand, StringConstant
from jarpress.opt.context import Context
from jarpress.passes.tables.columns import Table, tables_of
from jarpress.passes.tables.loops import with_loops
from jarpress.passes.tables.repetitions import FEWEST_ROWS, find_repetitions, with_plain_constants
from jarpress.support.text import encode_modified_utf8
from jarpress.verify.checker import check_code
from jarpress.verify.frames import UndecidableError, compute_layout
from jarpress.verify.machine import VerifyError

_LOOP_BYTES: Final = 40
_COLUMN_BYTES: Final = 14
_LEAST_SAVING: Final = 200  # repeated code deflates far better than a loop and its pool entries do
_LOOP_ENTRIES: Final = 10


def pack_array_tables(context: Context) -> None:
    packer = _Packer(context)
    for method in context.program.methods():
        code = method.code
        if code is not None and _is_editable(method, code) and _has_many_constants(code):
            packer.pack(method, code)
    for method, body in packer.bodies.items():
        method.code = body


def _is_editable(method: MethodDef, code: Code) -> bool:
    """Whether the body may be edited, even one that is too large for other passes: this one only shrinks it."""
    has_tables = code.layout is not None or bool(code.local_variables or code.type_annotations)
    return keep.may(method, keep.EDIT_CODE) and not has_tables


def _has_many_constants(code: Code) -> bool:
    constants = code.ops.count(op.ICONST) + code.ops.count(op.LDC)
    return constants >= 2 * FEWEST_ROWS


@final
class _Packer:
    """Makes the new `bodies`. They are adopted at the end, so that the analyses see the calls outside the new loops."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.pools = context.pools()
        self.facts = RoundFacts(context.dispatch(), context.program_facts)
        self.bodies: dict[MethodDef, Code] = {}
        self.uses: dict[ClassDef, Counter[Operand | None]] = {}

    def pack(self, method: MethodDef, code: Code) -> None:
        plain = with_plain_constants(code)
        found = find_repetitions(self.context, method, plain)
        tables = [table for repetition in found for table in tables_of(plain, repetition)]
        savings = {table: self._saving(method.owner, code, table) for table in tables}
        tables = [table for table in tables if savings[table] >= _LEAST_SAVING]
        tables = [table for table in tables if not (table.texts and self.facts.usage.holds_weakly)]
        if not tables or not runs_once(self.facts, method):
            return
        entries = _LOOP_ENTRIES + sum([2 + 2 * len(table.ints) for table in tables])
        free_slot = max(code.slots_used(), method.parameter_slots())
        if not self.pools.has_room(method.owner, entries):
            return
        if not self._verifies(method, with_loops(code, plain, tables, free_slot)):
            self.context.decisions.decline(method, "pack its tables", "the types differ between rows")
            return
        allow = self.context.decisions.allow
        tables = [
            table
            for table in tables
            if allow(method, f"pack {table.repetition.rows} rows", f"it saves about {savings[table]} bytes")
        ]
        self.bodies[method] = with_loops(code, plain, tables, free_slot)
        self.pools.add(method.owner, self.pools.of_operands(self.bodies[method].operands))

    def _verifies(self, method: MethodDef, code: Code) -> bool:
        """A loop joins the types of all rows."""
        try:
            check_code(self.context.program, method, code, compute_layout(self.context.program, method, code))
        except (VerifyError, UndecidableError):
            return False
        return True

    def _saving(self, cls: ClassDef, code: Code, table: Table) -> int:
        if cls not in self.uses:
            bodies = [method.code for method in cls.methods if method.code is not None]
            self.uses[cls] = Counter([ldc_constant(body, index) for body in bodies for index in range(len(body.ops))])
        repetition = table.repetition
        indices = range(repetition.start + repetition.width, repetition.end)
        saving = sum([instruction_bytes(code.ops[index], code.args[index], code.operands[index]) for index in indices])
        constants = Counter([ldc_constant(code, index) for index in range(repetition.start, repetition.end)])
        for constant, count in constants.items():
            is_packed = constant is not None and count < repetition.rows
            if is_packed and self.uses[cls][constant] == count:
                saving += 6 + len(encode_modified_utf8(constant.text)) if isinstance(constant, StringConstant) else 5
        packed = len(encode_modified_utf8(table.packed_ints + table.packed_texts))
        return saving - packed - _LOOP_BYTES - _COLUMN_BYTES * (len(table.ints) + len(table.texts))
