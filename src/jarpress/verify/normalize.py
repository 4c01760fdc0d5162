"""Brings a body into the shape that frames can describe: no subroutines, no dead code, no jump out of reach."""

from typing import Final, final

from jarpress.classfile.encoding import SHORT_JUMP, worst_offsets
from jarpress.classfile.format import MAX_CODE_BYTES
from jarpress.model import opcodes as op
from jarpress.model.code import Code, Handler
from jarpress.model.code_editor import CodeEditor
from jarpress.model.refs import SwitchTable
from jarpress.verify.machine import VerifyError, handlers_by_instruction

# Each copy of a subroutine takes a pass over the whole body.
_MOST_INLINING_STEPS: Final = 10_000_000


def remove_unreachable(code: Code) -> Code:
    """Returns the same object if all of it is reachable."""
    reached = _reachable(code, 0, handlers_by_instruction(code), None)
    if False not in reached:
        return code
    editor = CodeEditor(code)
    for index in range(len(code.ops)):
        editor.visit()
        if reached[index]:
            editor.keep()
    return editor.finish()


def _reachable(code: Code, start: int, handlers: list[list[Handler]], excluded: list[bool] | None) -> list[bool]:
    """A `jsr` counts as an instruction that falls through."""
    reached = [False] * len(code.ops)
    pending = [start]
    while pending:
        index = pending.pop()
        covering: list[Handler] | None = None
        while not reached[index] and (excluded is None or not excluded[index]):
            reached[index] = True
            opcode = code.ops[index]
            if handlers[index] is not covering:
                covering = handlers[index]
                pending += [handler.target for handler in covering]
            if op.has_target(opcode) and opcode != op.JSR:
                pending += code.jump_targets(index)
            if not op.falls_through(opcode) or index + 1 == len(code.ops):
                break
            index += 1
    return reached


def widen_far_jumps(code: Code) -> Code:
    """`ifeq far` becomes `ifne next; goto far`, for the writer to make that a `goto_w`."""
    while len(code.ops) > SHORT_JUMP // 6 or op.SWITCH in code.ops:
        offsets = worst_offsets(code)
        far = {
            index
            for index, opcode in enumerate(code.ops)
            if op.is_conditional(opcode) and abs(offsets[code.args[index]] - offsets[index]) > SHORT_JUMP
        }
        if not far:
            break
        editor = CodeEditor(code)
        for index, opcode in enumerate(code.ops):
            editor.visit()
            if index in far:
                editor.emit(op.negated(opcode), index + 1)
                editor.emit(op.GOTO, code.args[index])
            else:
                editor.keep()
        code = editor.finish()
    return code


@final
class _Copy:
    """One call of a subroutine, or the method itself. It owns what it reaches and no caller of it owns."""

    def __init__(self, caller: "_Copy | None", return_to: int, owned: list[bool], taken: list[bool]) -> None:
        self.caller = caller
        self.return_to = return_to
        self.owned = owned
        self.taken = taken
        self.return_slot = -1
        self.indices: dict[int, int] = {}

    def locate(self, index: int) -> int:
        copy: _Copy | None = self
        while copy is not None:
            if index in copy.indices:
                return copy.indices[index]
            copy = copy.caller
        raise VerifyError("a subroutine jumps into the void")

    def continuation(self, slot: int) -> int:
        """Where a `ret` leads. It may leave several subroutines at once."""
        copy = self
        while copy.return_slot not in (slot, -1) and copy.caller is not None:
            copy = copy.caller
        if copy.caller is None:
            raise VerifyError("ret has no jsr")
        return copy.caller.locate(copy.return_to)


def inline_subroutines(code: Code) -> Code | None:
    """Gives every `jsr` its own copy of the subroutine, with null standing in for the return address.

    None if the result would be too large.
    """
    handlers = handlers_by_instruction(code)
    main = _reachable(code, 0, handlers, None)
    copies = [_Copy(None, -1, main, main)]
    new = Code()
    jumps: list[tuple[int, _Copy, int]] = []  # a new instruction, and the copy and old index that it jumps by
    sources: list[tuple[_Copy, int]] = []
    for copy in copies:
        for index, opcode in enumerate(code.ops):
            if not copy.owned[index]:
                continue
            copy.indices[index] = len(new.ops)
            position = code.positions[index]
            if opcode == op.JSR:
                if len(copies) * len(code.ops) > _MOST_INLINING_STEPS:
                    return None
                copies.append(_call(code, copy, index, handlers))
                new.add(op.ACONST_NULL, 0, None, position)
                jumps.append((len(new.ops), copies[-1], index))
                new.add(op.GOTO, code.args[index], None, position)
            else:
                if op.has_target(opcode) or opcode == op.RET:
                    jumps.append((len(new.ops), copy, index))
                new.add(opcode, code.args[index], code.operands[index], position)
                if op.falls_through(opcode) and index + 1 < len(code.ops) and not copy.owned[index + 1]:
                    jumps.append((len(new.ops), copy, index))
                    new.add(op.GOTO, index + 1, None, position)
            sources += [(copy, index)] * (len(new.ops) - len(sources))
        if len(new.ops) > MAX_CODE_BYTES:
            return None
    for at, copy, _ in jumps:
        table = new.operands[at]
        if new.ops[at] == op.RET:
            new.ops[at], new.args[at] = op.GOTO, copy.continuation(new.args[at])
        else:
            new.args[at] = copy.locate(new.args[at])
        if isinstance(table, SwitchTable):
            new.operands[at] = SwitchTable(table.keys, [copy.locate(target) for target in table.targets])
    if worst_offsets(new)[-1] > MAX_CODE_BYTES:
        return None
    _copy_handlers(code, new, sources)
    return new


def _call(code: Code, caller: _Copy, index: int, handlers: list[list[Handler]]) -> _Copy:
    entry = code.args[index]
    if caller.taken[entry]:
        raise VerifyError("a subroutine is recursive, or entered without jsr")
    owned = _reachable(code, entry, handlers, caller.taken)
    copy = _Copy(caller, index + 1, owned, [mine or caller.taken[at] for at, mine in enumerate(owned)])
    copy.return_slot = code.args[entry] if code.ops[entry] == op.ASTORE else -1
    return copy


def _copy_handlers(old: Code, new: Code, sources: list[tuple[_Copy, int]]) -> None:
    for handler in old.handlers:
        last: Handler | None = None
        for at, (copy, index) in enumerate(sources):
            if handler.start <= index < handler.end:
                target = copy.locate(handler.target)
                if last is not None and last.end == at and last.target == target:
                    last.end += 1
                else:
                    last = Handler(at, at + 1, target, handler.catch_type)
                    new.handlers.append(last)
