"""An index of calls, field accesses and allocations, from one scan of all bodies."""

from typing import final

from jarpress.analysis.dispatch import Dispatch
from jarpress.facts.jdk_behaviour import ASSERTION_SETTERS, WEAK_HOLDERS, may_react_to_collection
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, FieldDef, MethodDef
from jarpress.model.descriptors import OBJECT, STRING
from jarpress.model.mentions import parts_of
from jarpress.model.refs import Dynamic, FieldRef, Handle, MemberRef, MethodRef, TypeRef
from jarpress.program.resolution import resolve, resolve_field


@final
class Usage:
    """The index. `sites` counts, by caller, the calls that can run only that method. It can also be `dispatched` to,
    among others.

    `needs` has, for each method, those that it may call and the initializers that it may trigger.
    """

    def __init__(self, dispatch: Dispatch) -> None:
        self._dispatch = dispatch
        self._program = dispatch.program
        self.sites: dict[MethodDef, dict[MethodDef, int]] = {}
        self.dispatched: set[MethodDef] = set()
        self.reads: dict[FieldDef, int] = {}
        self.writers: dict[FieldDef, dict[MethodDef, None]] = {}
        self.allocations: dict[ClassDef, int] = {}
        self.needs: dict[MethodDef, dict[MethodDef, None]] = {}
        self._noted: set[MethodRef] = set()
        self.holds_weakly = self._program.has_unseen_code
        self.uses_collectable_resources = False  # such as loggers, which the JDK itself holds weakly
        self.sets_assertions = self._program.has_unseen_code
        self.interns_strings = False
        self.asks_capacity = False  # of a string builder
        for method in self._program.methods():
            self.holds_weakly = self.holds_weakly or method.key == "finalize()V"
            self._scan(method)

    def count_call(self, caller: MethodDef, callee: MethodDef, change: int) -> None:
        callers = self.sites.setdefault(callee, {})
        callers[caller] = callers.get(caller, 0) + change
        if callers[caller] <= 0:
            del callers[caller]

    def _scan(self, method: MethodDef) -> None:
        needs = self.needs[method] = {}
        code = method.code
        if code is None:
            return
        for index, operand in enumerate(code.operands):
            if operand is None:
                continue
            opcode = code.ops[index]
            if isinstance(operand, MethodRef):
                self._scan_call(method, opcode, operand, needs)
            elif isinstance(operand, FieldRef):
                field = resolve_field(self._program, operand)
                if field is not None:
                    self._scan_access(method, opcode, field, needs)
            elif isinstance(operand, TypeRef) and opcode == op.NEW:
                cls = self._program.classes.get(operand.text)
                if cls is not None:
                    self.allocations[cls] = self.allocations.get(cls, 0) + 1
                    self._need_initializers(cls, needs)
            elif isinstance(operand, (Dynamic, Handle)):
                for part in parts_of(operand):
                    if isinstance(part, Handle):
                        self._scan_handle(part.member)

    def _scan_access(self, method: MethodDef, opcode: int, field: FieldDef, needs: dict[MethodDef, None]) -> None:
        if opcode == op.GETFIELD or opcode == op.GETSTATIC:
            self.reads[field] = self.reads.get(field, 0) + 1
        else:
            self.writers.setdefault(field, {})[method] = None
        if opcode <= op.PUTSTATIC and field.owner is not method.owner:
            self._need_initializers(field.owner, needs)

    def _scan_call(self, method: MethodDef, opcode: int, ref: MethodRef, needs: dict[MethodDef, None]) -> None:
        targets = self._dispatch.targets(method.owner, opcode, ref, OBJECT, False)
        only = targets.only()
        if targets.resolved is not None and targets.resolved.owner.is_library:
            self._note_library_call(ref)
        if only is not None and only.owner.is_library:
            return
        if only is not None:
            self.count_call(method, only, 1)
            if opcode == op.INVOKESTATIC and only.owner is not method.owner:
                self._need_initializers(only.owner, needs)
        elif not targets.is_marked:
            targets.is_marked = True
            self.dispatched.update(targets.methods)
        if targets.is_complete and len(targets.methods) <= 8:
            for target in targets.methods:
                needs[target] = None

    def _note_library_call(self, ref: MethodRef) -> None:
        if ref in self._noted:
            return
        self._noted.add(ref)
        if ref.owner in WEAK_HOLDERS:
            self.holds_weakly = True
        elif ref.name == "intern" and ref.owner == STRING:
            self.interns_strings = True
        elif ref.name in ASSERTION_SETTERS:
            self.sets_assertions = True
        elif ref.name == "capacity" and ref.owner.startswith("java/lang/"):
            self.asks_capacity = True
        for name in [ref.owner, *ref.proto.classes]:
            if name not in self._program.classes and may_react_to_collection(name):
                self.uses_collectable_resources = True

    def _need_initializers(self, cls: ClassDef, needs: dict[MethodDef, None]) -> None:
        for initializer in self._dispatch.initializers(cls):
            needs[initializer] = None

    def _scan_handle(self, ref: MemberRef) -> None:
        member = resolve(self._program, ref)
        if member is not None and member.owner.is_library and isinstance(ref, MethodRef):
            self._note_library_call(ref)
        if member is not None and member.name == "<init>":
            self.allocations[member.owner] = self.allocations.get(member.owner, 0) + 2
