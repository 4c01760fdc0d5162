"""Makes the type tests for merged classes look at the class id.

    x instanceof B;  (B) x      isA(x, 1);  (A) asA(x, 1)

`asA` returns a plain object in place of an `A` with another id, so the cast fails where it did, and no frame is added.
The helpers are in a class of their own, since calling them must not initialize `A` or its superclasses.
"""

from typing import Final, final

from jarpress.analysis.classes.type_tests import TestsOfClass, open_tests
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.code_editor import CodeEditor
from jarpress.model.definitions import ClassDef, FieldDef, MethodDef
from jarpress.model.descriptors import OBJECT, OBJECT_DESCRIPTOR
from jarpress.model.refs import MethodRef, method_ref, type_ref
from jarpress.opt.context import Context
from jarpress.opt.synthesis import Synthesis, synthetic_class

_HELPER_BYTES: Final = 70
_REFERENCE_BYTES: Final = 35  # in the pool of each class that calls a helper
_CAST_BYTES: Final = 10  # counts double, since it also takes longer
_QUESTION_BYTES: Final = 4


def cost_of_tests(tests: TestsOfClass | None) -> int:
    """About how many bytes it takes to test by id."""
    if tests is None:
        return 0
    users = len({method.owner for method in tests.methods})
    helpers = int(tests.casts > 0) + int(tests.questions > 0)
    sites = _CAST_BYTES * tests.casts + _QUESTION_BYTES * tests.questions
    return helpers * _HELPER_BYTES + users * _REFERENCE_BYTES + sites


@final
class IdTests:
    """`add` each group before it is fused, and then `rewrite` the tests."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._ids: dict[str, tuple[FieldDef, int]] = {}
        self._hosts: dict[int, ClassDef] = {}  # by output
        self._helpers: dict[tuple[FieldDef, int], MethodRef] = {}

    def add(self, group: list[ClassDef], class_id: FieldDef) -> None:
        for number, cls in enumerate(group):
            self._ids[cls.name] = (class_id, number)

    def rewrite(self, method: MethodDef) -> None:
        code = method.code
        assert code is not None
        sites = open_tests(code)
        editor = CodeEditor(code)
        for index, opcode in enumerate(code.ops):
            editor.visit()
            found = self._ids.get(sites.get(index, ""))
            if found is not None:
                editor.emit(op.ICONST, found[1])
                editor.emit(op.INVOKESTATIC, 0, self._helper(found[0], opcode))
            if found is None or opcode == op.CHECKCAST:
                editor.keep()
        method.code = editor.finish()

    def _helper(self, class_id: FieldDef, opcode: int) -> MethodRef:
        if (class_id, opcode) not in self._helpers:
            is_cast, host = opcode == op.CHECKCAST, self._host(class_id.owner)
            name = self._context.fresh_name("as" if is_cast else "is")
            descriptor = f"({OBJECT_DESCRIPTOR}I){OBJECT_DESCRIPTOR if is_cast else 'Z'}"
            made = Synthesis(host, name, descriptor, acc.PUBLIC | acc.STATIC)
            if is_cast:
                _emit_cast(made, class_id)
            else:
                _emit_question(made, class_id)
            host.add_method(made.method)
            self._context.program.members_changed()
            self._helpers[class_id, opcode] = made.method.ref()
        return self._helpers[class_id, opcode]

    def _host(self, merged: ClassDef) -> ClassDef:
        if merged.group not in self._hosts:
            program = self._context.program
            self._hosts[merged.group] = synthetic_class(program.free_name(f"{merged.name}$TypeTests"), merged)
            program.add(self._hosts[merged.group])
        return self._hosts[merged.group]


def _emit_cast(made: Synthesis, class_id: FieldDef) -> None:
    unchanged = _emit_comparison(made, class_id, op.IF_ICMPEQ)
    made.emit_new(OBJECT)
    made.emit(op.INVOKESPECIAL, 0, method_ref(OBJECT, "<init>", "()V"))
    made.emit_return()
    made.land(unchanged)
    made.load_parameter(0)
    made.emit_return()


def _emit_question(made: Synthesis, class_id: FieldDef) -> None:
    denied = _emit_comparison(made, class_id, op.IF_ICMPNE)
    made.emit(op.ICONST, 1)
    made.emit_return()
    made.land(denied)
    made.emit(op.ICONST, 0)
    made.emit_return()


def _emit_comparison(made: Synthesis, class_id: FieldDef, comparison: int) -> list[int]:
    """Returns two jumps: that for an object of another class, and that which compares the ids."""
    merged = type_ref(class_id.owner.name)
    made.load_parameter(0)
    made.emit(op.INSTANCEOF, 0, merged)
    foreign = made.jump(op.IFEQ)
    made.load_parameter(0)
    made.emit(op.CHECKCAST, 0, merged)
    made.emit(op.GETFIELD, 0, class_id.ref())
    made.load_parameter(1)
    return [foreign, made.jump(comparison)]
