"""Programs that read their own class files as data: class-path scanners, byte-code editors, finders of parameter names.

Such code sees what reflection cannot: classes that nothing names, annotations that are not retained at run time, and
the tables of local variables.
"""

from __future__ import annotations

from typing import Final, final

from jarpress.facts import keep
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.descriptors import name_of
from jarpress.model.mentions import parts_of
from jarpress.model.refs import Number, Operand, StringConstant
from jarpress.reflection.loads import Loads
from jarpress.reflection.scope import ProgramScope
from jarpress.shake.attribute_policy import AttributePolicy
from jarpress.shake.enqueuer import Analysis, Enqueuer
from jarpress.shake.roots import Cause

_MAGIC: Final = 0xCAFEBABE
_ATTRIBUTES: Final = ("RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations", "LocalVariableTable")
_LOCATORS: Final = ("getResource", "getSystemResource", "getCodeSource", "getURLs")


@final
class ClassFileReaders(Analysis):
    """Keeps the application's classes as they are once reachable code does all of three things: it knows the format of
    a class file, has a name that ends in `.class`, and asks where its own classes or resources are.

    A class that does the last two and defines classes loads the application a second time. If the program `has_main`,
    the transformers of its own agent get its class files too.
    """

    def __init__(
        self, enqueuer: Enqueuer, policy: AttributePolicy, scope: ProgramScope, loads: Loads, has_main: bool
    ) -> None:
        super().__init__("class files", enqueuer)
        self._policy = policy
        self._scope = scope
        self._loads = loads
        self._parser: MethodDef | None = None
        self._transformer: MethodDef | None = None
        self._definers: dict[ClassDef, MethodDef] = {}
        self._naming_files: set[ClassDef] = set()
        self._locating: set[ClassDef] = set()
        self._has_main = has_main
        self._is_waiting = scope.widens
        if scope.widens:
            # A body is decoded only once, and that may be before the parser is found.
            enqueuer.with_debug_tables.update([cls for cls in self.program.classes.values() if scope.is_own(cls)])

    def library_called(self, target: MethodDef, caller: MethodDef) -> None:
        owner = target.owner.name
        if owner.startswith("java/") and target.name.startswith(_LOCATORS):
            self._locating.add(caller.owner)
        elif target.name == "defineClass":
            self._definers.setdefault(caller.owner, caller)
        elif owner == "java/lang/instrument/Instrumentation" and target.name == "addTransformer" and self._has_main:
            self._transformer = self._transformer or caller
        elif owner == "java/lang/classfile/ClassFile" and target.name == "parse":
            self._parser = self._parser or caller

    def fixpoint(self) -> None:
        if not self._is_waiting:
            return
        for method in self.new_bodies():
            code = method.code
            for index, operand in enumerate([] if code is None else code.operands):
                if code is not None and operand is not None and code.ops[index] in (op.LDC, op.INVOKEDYNAMIC):
                    for constant in parts_of(operand):
                        self._note(constant, method)
        reader = self._reader()
        if reader is not None:
            self._is_waiting = False
            cause = Cause("has a class file that may be read by", reader)
            related = set(self._loads.candidates(self._scope.own_jar))
            for cls in self.program.classes.values():
                if self._scope.is_own(cls) or cls in related:
                    self._keep_file(cls, cause)

    def _reader(self) -> MethodDef | None:
        if self._parser is not None and self._naming_files and self._locating:
            return self._parser
        reloading = self._naming_files & self._locating
        return next((method for cls, method in self._definers.items() if cls in reloading), self._transformer)

    def _note(self, constant: Operand, method: MethodDef) -> None:
        if isinstance(constant, StringConstant):
            if constant.text.endswith(".class"):
                self._naming_files.add(method.owner)
            elif constant.text == "java.class.path":
                self._locating.add(method.owner)
            elif constant.text in _ATTRIBUTES:
                self._parser = self._parser or method
        elif isinstance(constant, Number) and constant.kind == op.INT and constant.bits & 0xFFFFFFFF == _MAGIC:
            self._parser = self._parser or method

    def _keep_file(self, cls: ClassDef, cause: Cause) -> None:
        self._policy.read_as_files.add(cls)
        self.enqueuer.keep_whole(cls, cause)
        annotations = cls.annotations + [mark for member in cls.members() for mark in member.annotations]
        for method in cls.methods:
            keep.forbid(method, keep.EDIT_CODE, cause.as_reason())
            for marks in method.visible_parameter_annotations + method.invisible_parameter_annotations:
                annotations += marks
        for annotation in annotations:
            kind = self.program.classes.get(name_of(annotation.descriptor))
            if kind is not None:
                self.enqueuer.keep(kind, cause)
