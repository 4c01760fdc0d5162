"""The frames of a call stack, where the program does more with them than print them."""

from __future__ import annotations

from functools import partial
from typing import Final, final

from jarpress.facts import keep
from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.flow.texts import WILDCARD
from jarpress.jdk.reflection import Effect, Row
from jarpress.model import opcodes as op
from jarpress.model.definitions import MethodDef
from jarpress.model.descriptors import STRING
from jarpress.model.refs import MethodRef
from jarpress.reflection.sites import Sites
from jarpress.shake.roots import Cause
from jarpress.ssa.ir import PHI, Node

_ANY_FRAME: Final = "may read any frame of the stack, so names stay and little is inlined"
_LOGGER: Final = "java/lang/System$Logger"
_FRAME: Final = "java/lang/StackTraceElement"
_WALKED_FRAME: Final = "java/lang/StackWalker$StackFrame"
_MAX_SEARCHED: Final = 64  # names that frames are compared with; past that, any name
_SEARCHES: Final = ("equals", "startsWith", "endsWith", "contains")
_JOINING: Final = ("concat", "valueOf", "length", "getBytes")
_ARITHMETIC: Final = (PHI, op.IADD, op.ISUB, op.IMUL)


@final
class Frames:
    """Any method that runs can be on a stack. What the program reads of a frame therefore stays for all of them."""

    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._running: list[MethodDef] = []
        self._depth: Cause | None = None
        self._class_names: Cause | None = None
        self._method_names: Cause | None = None
        self._files: Cause | None = None
        self._lines: Cause | None = None
        self._classes: Cell | None = None
        self._searched_classes: dict[str, Cause] = {}  # by a part of the name
        self._searched_methods: dict[str, Cause] = {}
        self._followed: set[str] = set()
        self._blaming: dict[MethodDef, Cause] = {}  # they name a frame only in the message of an exception

    def add(self, call: Call, row: Row) -> None:
        sites, cause = self._sites, self._sites.cause(call, "can be in a frame that is read")
        if row.effect is Effect.ANY_CLASS:
            self._give_classes(call, cause)
        elif not sites.scope.widens_at(call.caller):
            return
        elif row.effect is Effect.FRAME_TEXT:
            if call.node is not None and any(_takes_apart(user) for user in call.node.users):
                self._observe(cause, True, True)
            sites.variables.turn_into_text(call.operands[0], self._is_only_message(call))
        elif row.effect is Effect.LOG and (call.node is None or sites.program.inherits(call.caller.owner, _LOGGER)):
            self._observe(cause, True, True)  # the record names whoever calls the method reference or the logger
        elif row.effect is Effect.LOG:
            keep.forbid(call.caller, keep.RENAME | keep.INLINE, "a log record names it")
            sites.keeper.keep_name(cause, call.caller.owner)
        elif row.effect is Effect.STACK:
            if call.target.name != "getStackTrace" or call.node is None or _is_counted(call.node):
                self._observe(cause, False, False)
            if call.target.name != "getStackTrace":
                self._follow_frame(_WALKED_FRAME, call, cause)
            elif call.node is not None and any(map(_picks_one, call.node.users)):
                self._follow_frame(_FRAME, call, cause)
        elif row.effect is Effect.FRAME_FILE or row.effect is Effect.FRAME_LINE:
            if not self._is_only_message(call):
                self._read_position(row.effect is Effect.FRAME_FILE, cause)
        else:
            self._read_name(call, row.effect is Effect.FRAME_CLASS, cause)

    def method_runs(self, method: MethodDef) -> None:
        self._running.append(method)
        self._protect(method)

    def finish(self) -> None:
        """Such a message names whoever called into the class, as that of Kotlin's null check does. If the program reads
        messages, the application's own callers keep their frames."""
        sites = self._sites
        if not sites.variables.reads_messages:
            return
        for reader, cause in self._blaming.items():
            reached = {reader}
            pending = [reader]
            while pending:
                callers = [caller for caller in sites.enqueuer.callers.get(pending.pop(), []) if caller not in reached]
                reached.update(callers)
                pending += [caller for caller in callers if caller.owner is reader.owner]
                for caller in callers:
                    if caller.owner is not reader.owner and sites.scope.is_users(caller.owner):
                        keep.forbid(caller, keep.RENAME | keep.INLINE, cause.as_reason())
                        sites.keeper.keep_name(cause, caller.owner)

    def _follow_frame(self, type_name: str, call: Call, cause: Cause) -> None:
        """A single frame that is turned into text, as by a home-made logger, is no stack trace."""
        sites, cls = self._sites, self._sites.program.find(type_name)
        if cls is not None and type_name not in self._followed:
            self._followed.add(type_name)
            frame = sites.variables.exact(cls)
            if type_name == _WALKED_FRAME:
                sites.solver.link(frame, sites.solver.pool)  # where the function that walks the stack finds it
            for texts in (sites.variables.shown, sites.variables.printed):
                sites.solver.watch(texts, partial(self._print_frame, frame.bits, cause))

    def _print_frame(self, frame: int, cause: Cause, shown: int) -> None:
        if shown & frame:
            self._observe(cause, True, True)
            self._read_position(True, cause)
            self._read_position(False, cause)

    def _give_classes(self, call: Call, cause: Cause) -> None:
        solver, result = self._sites.solver, self._sites.output(call)
        solver.offer(result, v.LIBRARY if self._sites.scope.widens else v.VAGUE)
        if self._sites.scope.widens_at(call.caller):
            self._sites.note_guess(cause, _ANY_FRAME)
            is_first, self._classes = self._classes is None, self._classes or solver.new(None, None)
            solver.connect(self._classes, result)
            if not call.target.name.endswith(("Package", "Packages")):
                self._depth = self._depth or cause
            for method in self._running if is_first or self._depth is cause else []:
                self._protect(method)

    def _observe(self, cause: Cause, class_names: bool, method_names: bool) -> None:
        self._sites.note_guess(cause, _ANY_FRAME)
        before = self._depth, self._class_names, self._method_names
        self._depth = self._depth or cause
        self._class_names = self._class_names or (cause if class_names else None)
        self._method_names = self._method_names or (cause if method_names else None)
        for method in self._running if before != (self._depth, self._class_names, self._method_names) else []:
            self._protect(method)

    def _read_name(self, call: Call, is_class: bool, cause: Cause) -> None:
        """A name that is only compared matters only where it matches."""
        flow, name = self._sites.flow, call.node
        if self._is_only_message(call):
            self._blaming[call.caller] = cause
            return
        others = [None] if name is None else [_searched_for(user, name) for user in name.users]
        for other in others:
            if other is None:
                self._observe(cause, is_class, not is_class)
            else:
                flow.solver.texts.watch(flow.text_of(other), partial(self._compare, is_class, cause))

    def _is_only_message(self, call: Call) -> bool:
        return call.node is not None and self._sites.flow.messages.is_only_message(call.node, call.caller)

    def _read_position(self, is_file: bool, cause: Cause) -> None:
        if (self._files if is_file else self._lines) is not None:
            return
        self._depth = self._depth or cause
        if is_file:
            self._files = cause
        else:
            self._lines = cause
        for method in self._running:
            self._protect(method)

    def _compare(self, is_class: bool, cause: Cause, strings: list[str]) -> None:
        for string in strings:
            self._search(max(string.replace(".", "/").split(WILDCARD), key=len), is_class, cause)

    def _search(self, part: str, is_class: bool, cause: Cause) -> None:
        searched = self._searched_classes if is_class else self._searched_methods
        if part in searched or (self._class_names if is_class else self._method_names) is not None:
            return
        if not part or len(searched) == _MAX_SEARCHED:
            searched.clear()
            self._observe(cause, is_class, not is_class)
            return
        searched[part] = cause
        for method in self._running:
            if part in (method.owner.name if is_class else method.name):
                self._protect(method)

    def _protect(self, method: MethodDef) -> None:
        sites, owner = self._sites, method.owner
        if self._classes is not None:
            sites.solver.add(self._classes, sites.values.of_class(v.CLASS, owner).bit)
        class_names, method_names = self._class_names, self._method_names
        for part, cause in self._searched_classes.items():
            class_names = class_names or (cause if part in owner.name else None)
        for part, cause in self._searched_methods.items():
            method_names = method_names or (cause if part in method.name else None)
        reason = self._depth or class_names or method_names
        if reason is None or not _can_be_on_stack(method):
            return
        keep.forbid(method, keep.INLINE | keep.ADD_FRAMES, reason.as_reason())
        if self._files is not None:
            keep.forbid(owner, keep.CHANGE_POSITIONS | keep.DISSOLVE, self._files.as_reason())
        if self._lines is not None:
            # Methods that came to share a name would need lines of their own, for retracing to tell them apart.
            keep.forbid(method, keep.CHANGE_POSITIONS | keep.RENAME, self._lines.as_reason())
            keep.forbid(owner, keep.DISSOLVE, self._lines.as_reason())
        if self._classes is not None:
            keep.forbid(owner, keep.DISSOLVE, reason.as_reason())
        if class_names is not None:
            sites.keeper.keep_name(class_names, owner)
        if method_names is not None:
            keep.forbid(method, keep.RENAME, method_names.as_reason())


def _can_be_on_stack(method: MethodDef) -> bool:
    """All but a plain getter or setter, and a method that only computes."""
    code = method.code
    if code is None:
        return False
    for index, opcode in enumerate(code.ops):
        receiver = index - (1 if opcode == op.GETFIELD else 2)
        is_own_field = (opcode == op.GETFIELD or opcode == op.PUTFIELD) and len(code.ops) <= 4 and receiver == 0
        if op.can_throw(opcode) and not (is_own_field and not method.is_static() and code.args[0] == 0):
            return True
    return False


def _searched_for(user: Node, name: Node) -> Node | None:
    """What a call compares the name with."""
    ref = user.operand
    if not isinstance(ref, MethodRef) or len(user.args) != 2:
        return None
    if ref.name == "equals" or ref.name == "areEqual":
        return user.args[1] if user.args[0] is name else user.args[0]
    return user.args[1] if ref.owner == STRING and ref.name in _SEARCHES and user.args[0] is name else None


def _picks_one(load: Node) -> bool:
    """Whether it takes the frame at a fixed depth, for more than to ask for its parts."""
    return load.op == op.AALOAD and load.args[1].op == op.ICONST and not all(map(_asks_for_part, load.users))


def _asks_for_part(user: Node) -> bool:
    ref = user.operand
    return isinstance(ref, MethodRef) and ref.owner == _FRAME and ref.name != "toString"


def _takes_apart(user: Node) -> bool:
    """Whether a use of a frame's text searches or cuts it, and does not only pass it on to be printed."""
    ref = user.operand
    if not isinstance(ref, MethodRef):
        return False
    return ref.owner.startswith("java/util/regex/") or (ref.owner == STRING and ref.name not in _JOINING)


def _is_counted(frames: Node) -> bool:
    """Whether the number of frames leaves the method, rather than only bounding a loop or a copy."""
    numbers = [user for user in frames.users if user.op == op.ARRAYLENGTH]
    for number in numbers:
        for user in number.users:
            ref = user.operand
            is_bound = isinstance(ref, MethodRef) and ref.owner in (
                "java/lang/Math",
                "java/util/Arrays",
                "java/lang/System",
            )
            if user.op in _ARITHMETIC:
                numbers += [] if user in numbers else [user]
            elif user.op == op.IRETURN or (ref is not None and user.op != op.ANEWARRAY and not is_bound):
                return True
    return False
