"""The methods whose frames the program can see by looking at the call stack, which therefore must keep them."""

from typing import Final

from jarpress.facts import keep
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.refs import MethodRef, Operand, TypeRef
from jarpress.program.hierarchy import Program
from jarpress.program.resolution import resolve_method

_STACK_READERS: Final = (
    "java/lang/StackWalker.",
    "java/lang/Thread.getStackTrace",
    "java/lang/SecurityManager.getClassContext",
    "sun/reflect/Reflection.getCallerClass",
)
_FRESH_TRACES: Final = ("java/lang/Throwable.<init>()V", "java/lang/Exception.<init>()V")
_FRAME_CLASSES: Final = ("java/lang/StackTraceElement.getClassName", "java/lang/StackWalker$StackFrame.getClassName")
_INSPECTED_DEPTH: Final = 2


def protect_frames(program: Program, operands: dict[MethodDef, list[Operand]], renames: bool) -> None:
    callers: dict[MethodDef, list[MethodDef]] = {}
    readers: list[MethodDef] = []
    frame_testers: dict[ClassDef, None] = {}
    for method, used in operands.items():
        refs = [ref for ref in used if isinstance(ref, MethodRef)]
        targets = [target for target in [resolve_method(program, ref) for ref in refs] if target is not None]
        for target in targets:
            callers.setdefault(target, []).append(method)
        called = [target.ref().text for target in targets if target.owner.is_library]
        # A multi-release variant, whose code we do not follow, may run in place of a class that cannot be edited.
        if _reads_stack(called) or not keep.may(method.owner, keep.EDIT_CODE):
            readers.append(method)
        if any(text.startswith(_FRAME_CLASSES) for text in called):
            frame_testers[method.owner] = None
    inspected = readers
    for _ in range(_INSPECTED_DEPTH + 1):
        _protect(inspected)
        inspected = list({caller: None for method in inspected for caller in callers.get(method, [])})
    for cls in frame_testers:
        if _holds_own_class(cls, operands):
            # It skips its own frames, however many, or cuts them from a trace. Kotlin's null checks do both.
            _protect(cls.methods)
            entering = _entering(cls, readers, callers)
            _protect([method for method in entering if not renames or not keep.may(method, keep.RENAME)])


def _reads_stack(called: list[str]) -> bool:
    takes_trace = any(text in _FRESH_TRACES for text in called) and any(".getStackTrace(" in text for text in called)
    return takes_trace or any(text.startswith(_STACK_READERS) for text in called)


def _holds_own_class(cls: ClassDef, operands: dict[MethodDef, list[Operand]]) -> bool:
    used = [operand for method in cls.methods for operand in operands.get(method, [])]
    return any(isinstance(operand, TypeRef) and operand.text == cls.name for operand in used)


def _entering(cls: ClassDef, readers: list[MethodDef], callers: dict[MethodDef, list[MethodDef]]) -> list[MethodDef]:
    """The methods that can be the first outside the class when it reads the stack."""
    pending = [method for method in readers if method.owner is cls]
    reaching = dict.fromkeys(pending)
    while pending:
        for caller in callers.get(pending.pop(), []):
            if caller not in reaching and caller.owner is cls:
                pending.append(caller)
            reaching[caller] = None
    return [method for method in reaching if method.owner is not cls]


def _protect(methods: list[MethodDef]) -> None:
    for method in methods:
        keep.forbid(method, keep.INLINE, "its frame may be inspected")
        keep.forbid(method.owner, keep.DISSOLVE, "the frames of its methods may be inspected")
