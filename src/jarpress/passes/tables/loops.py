"""Replaces the repetitions of a body by loops over their packed constants."""

from typing import final

from jarpress.model import opcodes as op
from jarpress.model.code import Code
from jarpress.model.code_editor import CodeEditor
from jarpress.model.descriptors import STRING
from jarpress.model.refs import method_ref, string_constant
from jarpress.passes.tables import columns
from jarpress.passes.tables.columns import IntColumn, Table


def with_loops(code: Code, plain: Code, tables: list[Table], free_slot: int) -> Code:
    """`plain` is the body in which the tables were found. The first row of each gives way to the unpacking, and the
    second to the loop, so that its instructions keep their positions."""
    editor = CodeEditor(code)
    by_start = {table.repetition.start: _Loop(editor, table, free_slot) for table in tables}
    loop: _Loop | None = None
    for index in range(len(code.ops)):
        editor.visit()
        loop = by_start.get(index, loop)
        if loop is None or index >= loop.repetition.end:
            editor.keep()
            continue
        row, place = divmod(index - loop.repetition.start, loop.repetition.width)
        if row == 0 and place == 0:
            loop.unpack()
        elif row == 1:
            if not loop.load_column(place):
                editor.emit(plain.ops[index], plain.args[index], plain.operands[index])
            if place == loop.repetition.width - 1:
                loop.repeat()
    return editor.finish()


@final
class _Loop:
    """Emits the parts of one table's loop."""

    def __init__(self, editor: CodeEditor, table: Table, free_slot: int) -> None:
        self.editor = editor
        self.table = table
        self.repetition = table.repetition
        self.counter = free_slot
        self.characters = self.counter + 1
        self.pieces = self.characters + int(bool(table.packed_ints))
        bases = [column for column in table.ints.values() if column.is_base]
        first = self.pieces + int(bool(table.texts))
        self.slots = {column: first + number for number, column in enumerate(bases)}
        self.left_slot = -1

    def unpack(self) -> None:
        editor, table = self.editor, self.table
        editor.emit(op.ICONST, 0)
        editor.emit(op.ISTORE, self.counter)
        if table.packed_ints:
            editor.emit(op.LDC, 0, string_constant(table.packed_ints))
            editor.emit(op.INVOKEVIRTUAL, 0, method_ref(STRING, "toCharArray", "()[C"))
            editor.emit(op.ASTORE, self.characters)
        if table.texts:
            editor.emit(op.LDC, 0, string_constant(table.packed_texts))
            editor.emit(op.LDC, 0, string_constant(table.separator))
            editor.emit(op.ICONST, -1)
            editor.emit(op.INVOKEVIRTUAL, 0, method_ref(STRING, "split", f"(L{STRING};I)[L{STRING};"))
            editor.emit(op.ASTORE, self.pieces)
        for column, slot in self.slots.items():
            if column.base == columns.ABOVE:
                editor.emit(op.ICONST, column.above_first)
                editor.emit(op.ISTORE, slot)

    def load_column(self, place: int) -> bool:
        """Pushes the constant of the current row, if the rows differ at this place."""
        if place in self.table.texts:
            self._load_element(self.pieces, self.table.texts[place], op.AALOAD)
            self.editor.emit(op.INVOKEVIRTUAL, 0, method_ref(STRING, "intern", f"()L{STRING};"))
        elif place in self.table.ints:
            self._load_int(self.table.ints[place])
        return place in self.table.texts or place in self.table.ints

    def repeat(self) -> None:
        self.editor.emit(op.IINC, 1 << 16 | self.counter)
        self.editor.emit(op.ILOAD, self.counter)
        self.editor.emit(op.ICONST, self.repetition.rows)
        self.editor.emit(op.IF_ICMPLT, self.repetition.start + self.repetition.width)

    def _load_int(self, column: IntColumn) -> None:
        editor, slot = self.editor, self.slots.get(column, -1)
        for number in range(len(column.planes)):
            if number > 0:
                editor.emit(op.ICONST, 16)
                editor.emit(op.ISHL)
            self._load_element(self.characters, column.offset + number * self.repetition.rows, op.CALOAD)
            if number > 0:
                editor.emit(op.IOR)
        if column.base != columns.ZERO:
            bases = {columns.ROW_NUMBER: self.counter, columns.ABOVE: slot, columns.LEFT: self.left_slot}
            editor.emit(op.ILOAD, bases[column.base])
            if column.planes:
                editor.emit(op.IADD)
        self._add(column.bias)
        if column.is_base:
            editor.emit(op.DUP)
            editor.emit(op.ISTORE, slot)
        self.left_slot = slot

    def _load_element(self, array: int, offset: int, opcode: int) -> None:
        self.editor.emit(op.ALOAD, array)
        self.editor.emit(op.ILOAD, self.counter)
        self._add(offset)
        self.editor.emit(opcode)

    def _add(self, addend: int) -> None:
        if addend:
            self.editor.emit(op.ICONST, addend)
            self.editor.emit(op.IADD)
