"""The ways in which code and attributes name classes, from one scan."""

from typing import final

from jarpress.facts import keep
from jarpress.facts.jdk_behaviour import is_caller_sensitive
from jarpress.model import opcodes as op
from jarpress.model.annotations import Annotation
from jarpress.model.definitions import ClassDef, Definition, MethodDef
from jarpress.model.descriptors import class_in_descriptor, class_in_name
from jarpress.model.lambdas import lambda_of
from jarpress.model.mentions import classes_in_operand, parts_of
from jarpress.model.refs import Dynamic, Handle, MethodRef, Operand, Proto, SwitchTable, TypeRef
from jarpress.model.signatures import classes_in_signature
from jarpress.program.hierarchy import Program
from jarpress.program.resolution import resolve_method


@final
class ClassUses:
    """Uses of classes. By name. `tested` is by a cast, `instanceof` or `catch`, and `tested_by_jvm` by a `catch` or
    a lambda's class. `users` are the classes whose code names the class.

    `described` classes are in an annotation, or in a generic signature that somebody may read. `enclosing` ones have
    a nested class that still says so. `self_aware` ones call something that looks at its caller's class.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self.tested: set[str] = set()
        self.tested_by_jvm: set[str] = set()
        self.tested_as_array: set[str] = set()
        self.made_as_array: set[str] = set()
        self.literals: set[str] = set()
        self.described: set[str] = set()
        self.enclosing: set[str] = set()
        self.self_aware: set[str] = set()
        self.users: dict[str, dict[ClassDef, None]] = {}
        for cls in program.classes.values():
            self._scan_attributes(cls)
            seen: set[Operand] = set()
            for method in cls.methods:
                self._scan_code(method, seen)
        self.tested.update(self.tested_by_jvm)

    def _scan_attributes(self, cls: ClassDef) -> None:
        self.enclosing.update([row.outer for row in cls.inner_classes if row.outer is not None])
        if cls.enclosing_class is not None:
            self.enclosing.add(cls.enclosing_class)
        holders: list[Definition] = [cls, *cls.members()]
        for holder in holders:
            if holder.signature is not None and not keep.may(holder, keep.DROP_SIGNATURE):
                self.described.update(classes_in_signature(holder.signature))
            self._scan_annotations(holder.annotations + [typed.annotation for typed in holder.type_annotations])
        for method in cls.methods:
            for of_parameter in method.visible_parameter_annotations + method.invisible_parameter_annotations:
                self._scan_annotations(of_parameter)
            if method.annotation_default is not None:
                self._scan_annotations([Annotation("V", True, [("", method.annotation_default)])])

    def _scan_annotations(self, annotations: list[Annotation]) -> None:
        for annotation in annotations:
            self.described.add(class_in_descriptor(annotation.descriptor) or "")
            pending = [value for _, value in annotation.elements]
            while pending:
                value = pending.pop()
                pending += value.items
                if value.tag == "c" or value.tag == "e":
                    self.described.add(class_in_descriptor(value.text) or "")
                elif value.annotation is not None:
                    self._scan_annotations([value.annotation])

    def _scan_code(self, method: MethodDef, seen: set[Operand]) -> None:
        code = method.code
        if code is None:
            return
        self.tested_by_jvm.update([handler.catch_type for handler in code.handlers if handler.catch_type is not None])
        for index, operand in enumerate(code.operands):
            if isinstance(operand, TypeRef):
                self._note_type(code.ops[index], operand.text)
            if operand is None or operand in seen or isinstance(operand, SwitchTable):
                continue
            seen.add(operand)
            for name in classes_in_operand(operand):
                self.users.setdefault(name, {})[method.owner] = None
            if isinstance(operand, MethodRef):
                self._note_call(method.owner, operand)
            elif isinstance(operand, (Dynamic, Handle, Proto)):
                self._note_linked(method.owner, operand)

    def _note_type(self, opcode: int, name: str) -> None:
        element = class_in_name(name)
        if element is None or opcode == op.NEW:
            return
        if opcode == op.LDC:
            self.literals.add(element)
        elif opcode == op.ANEWARRAY or opcode == op.MULTIANEWARRAY:
            self.made_as_array.add(element)
            if opcode == op.MULTIANEWARRAY or element != name:
                self.tested_as_array.add(element)  # a store into an array of arrays tests the row's type
        else:
            (self.tested if element == name else self.tested_as_array).add(element)

    def _note_call(self, caller: ClassDef, ref: MethodRef) -> None:
        target = resolve_method(self._program, ref)
        is_lookup = ref.owner == "java/lang/invoke/MethodHandles" or ref.owner == "java/lang/StackWalker"
        if is_lookup and target is not None and is_caller_sensitive(target):
            self.self_aware.add(caller.name)
        elif ref.owner == "java/lang/invoke/MethodHandle" or ref.owner == "java/lang/invoke/VarHandle":
            self.literals.update(ref.proto.classes)  # the call checks the types that it names

    def _note_linked(self, caller: ClassDef, operand: Operand) -> None:
        made = lambda_of(operand)
        if made is not None:
            # The lambda's class casts its arguments and its result.
            for name in made.instantiated.classes:
                self.tested_by_jvm.add(name)
                self.tested_as_array.add(name)
            if isinstance(made.implementation.member, MethodRef):
                self._note_call(caller, made.implementation.member)
        elif not (isinstance(operand, Dynamic) and operand.bootstrap.member.name.startswith("makeConcat")):
            for part in parts_of(operand):
                self.literals.update(classes_in_operand(part))
