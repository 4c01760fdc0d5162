"""The cost model: about how many bytes of class file things take."""

from __future__ import annotations

from typing import Final, final

from jarpress.classfile.encoding import code_bytes, ldc_constant, worst_offsets
from jarpress.model import opcodes as op
from jarpress.model.code import Code
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.mentions import parts_of
from jarpress.model.refs import Dynamic, Handle, MemberRef, Number, Operand, Proto, StringConstant, SwitchTable, TypeRef
from jarpress.program.hierarchy import Program

CLASS_BYTES: Final = 200  # its headers, the names of its attributes and its zip entry
METHOD_BYTES: Final = 26  # the headers of the method and of its code
MEMBER_REF_BYTES: Final = 10
NULL_CHECK_BYTES: Final = 5
_FIELD_BYTES: Final = 18
_INSTRUCTION_BYTES: Final = 4  # with its share of the pool
_FRAME_BYTES: Final = 3
_HANDLER_BYTES: Final = 12
_SHORT_NAME: Final = 2
_BOOTSTRAP_BYTES: Final = 12
_MOST_ENTRIES: Final = 20000  # each of ours is up to three of the 65,535 that a class file can have
_FEW_INSTRUCTIONS: Final = 4000  # too few to fill a pool


def body_bytes(code: Code) -> int:
    """Instructions, handlers and frames."""
    targets = {
        target for index, opcode in enumerate(code.ops) if op.has_target(opcode) for target in code.jump_targets(index)
    }
    return code_bytes(code) + _HANDLER_BYTES * len(code.handlers) + _FRAME_BYTES * len(targets)


def initializer_bytes(cls: ClassDef) -> int:
    """The most that its static initializer takes as a part of a joined one, where each return becomes a long jump."""
    initializer = cls.initializer()
    code = None if initializer is None else initializer.code
    return 0 if code is None else worst_offsets(code)[-1] + 4 * code.ops.count(op.RETURN) + 2 * code.ops.count(op.GOTO)


def program_bytes(program: Program) -> int:
    """A quick estimate of the program's size, which tells whether a round has made it smaller."""
    total = 0
    for cls in program.classes.values():
        total += CLASS_BYTES + _FIELD_BYTES * len(cls.fields)
        for method in cls.methods:
            total += METHOD_BYTES + (0 if method.code is None else _INSTRUCTION_BYTES * len(method.code.ops))
    return total


@final
class Pools:
    """The entries of each class's constant pool, with their sizes, as they will be after renaming."""

    def __init__(self, classes: dict[str, ClassDef]) -> None:
        self._classes = classes
        self._pools: dict[ClassDef, dict[str, int]] = {}
        self._bodies: dict[Code, dict[str, int]] = {}
        self._entries: dict[Operand, dict[str, int]] = {}
        self._full: dict[ClassDef, bool] = {}

    def renewed(self, classes: dict[str, ClassDef]) -> Pools:
        """The pools of the program as it is now. What is known of bodies and operands carries over."""
        pools = Pools(classes)
        pools._entries = self._entries
        for cls in classes.values():
            for method in cls.methods:
                code = method.code
                if code is not None and code in self._bodies:
                    pools._bodies[code] = self._bodies[code]
        return pools

    def of(self, cls: ClassDef) -> dict[str, int]:
        """The class's pool entries, each with the number of its users."""
        pool = self._pools.get(cls)
        if pool is None:
            pool = self._pools[cls] = {"class " + name: 2 for name in [cls.name, *cls.supertype_names()]}
            for member in cls.members():
                pool[member.descriptor] = pool.get(member.descriptor, 0) + 1
            for method in cls.methods:
                self.add(cls, self.of_method(method))
        return pool

    def add(self, cls: ClassDef, entries: dict[str, int]) -> None:
        pool = self.of(cls)
        for key in entries:
            pool[key] = pool.get(key, 0) + 1

    def of_method(self, method: MethodDef) -> dict[str, int]:
        code = method.code
        if code is None:
            return {}
        found = self._bodies.get(code)
        if found is None:
            operands = code.operands.copy()
            for index, opcode in enumerate(code.ops):
                if opcode == op.ICONST:
                    operands[index] = ldc_constant(code, index)
            found = self._bodies[code] = self.of_operands(operands)
        return found

    def of_operands(self, operands: list[Operand | None]) -> dict[str, int]:
        found: dict[str, int] = {}
        for operand in operands:
            if operand is not None and not isinstance(operand, SwitchTable):
                found.update(self.of_operand(operand))
        return found

    def count(self, cls: ClassDef) -> int:
        """The number of the class's pool entries, including the names of its members."""
        return len(self.of(cls)) + len(cls.fields) + len(cls.methods)

    def has_room(self, cls: ClassDef, entries: int) -> bool:
        return self.count(cls) + entries <= _MOST_ENTRIES

    def is_full(self, cls: ClassDef) -> bool:
        """Whether the pool may be so near its limit that a few new constants could break it."""
        if cls not in self._full:
            size = len(cls.fields) + sum([1 + (0 if m.code is None else len(m.code.ops)) for m in cls.methods])
            self._full[cls] = size > _FEW_INSTRUCTIONS and not self.has_room(cls, 0)
        return self._full[cls]

    def growth(self, cls: ClassDef, entries: dict[str, int]) -> int:
        pool = self.of(cls)
        return sum([size for key, size in entries.items() if key not in pool])

    def exclusive(self, cls: ClassDef, entries: dict[str, int]) -> int:
        """The total size of those `entries` that only one method of the class uses."""
        pool = self.of(cls)
        return sum([size for key, size in entries.items() if pool.get(key, 0) == 1])

    def of_operand(self, operand: Operand) -> dict[str, int]:
        found = self._entries.get(operand)
        if found is None:
            found = self._entries[operand] = {}
            for part in parts_of(operand):
                self._note(part.member if isinstance(part, Handle) else part, found)
        return found

    def _note(self, operand: Operand, found: dict[str, int]) -> None:
        if isinstance(operand, MemberRef):
            found[operand.text] = MEMBER_REF_BYTES
            found["class " + operand.owner] = 6 + self._name_bytes(operand.owner)
            found[operand.descriptor] = self.descriptor_bytes(operand.descriptor)
            if operand.owner not in self._classes or operand.name == "<init>":
                found[operand.name] = 3 + len(operand.name)
        elif isinstance(operand, TypeRef):
            found["class " + operand.text] = 6 + self._name_bytes(operand.text)
        elif isinstance(operand, StringConstant):
            found['"' + operand.text] = 6 + len(operand.text)
        elif isinstance(operand, Number):
            found[operand.text] = 9 if op.is_wide(operand.kind) else 5
        elif isinstance(operand, Proto):
            found[operand.text] = self.descriptor_bytes(operand.text)
        elif isinstance(operand, Dynamic):
            found[operand.text] = MEMBER_REF_BYTES + _BOOTSTRAP_BYTES
            found[operand.descriptor] = self.descriptor_bytes(operand.descriptor)

    def _name_bytes(self, name: str) -> int:
        return _SHORT_NAME if name in self._classes else len(name)

    def descriptor_bytes(self, descriptor: str) -> int:
        size = 3 + len(descriptor)
        for part in descriptor.split(";")[:-1]:
            name = part[part.index("L") + 1 :]
            size -= len(name) - self._name_bytes(name)
        return size
