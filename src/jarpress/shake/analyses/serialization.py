"""Java serialization. Streams written by the original stay readable by the output, and the other way round."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from typing import Final, final

from jarpress.facts import keep
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, Definition, FieldDef, Member, MethodDef
from jarpress.model.descriptors import ENUM, RECORD, SERIALIZABLE, class_in_name
from jarpress.model.refs import number
from jarpress.shake import attribute_policy as attr
from jarpress.shake.attribute_policy import AttributePolicy
from jarpress.shake.enqueuer import Analysis, Enqueuer
from jarpress.shake.roots import Cause, descriptor_classes
from jarpress.support.text import encode_modified_utf8

VERSION_FIELD: Final = "serialVersionUID"
_HOOKS: Final = [
    "writeObject(Ljava/io/ObjectOutputStream;)V",
    "readObject(Ljava/io/ObjectInputStream;)V",
    "readObjectNoData()V",
]
_INHERITED_HOOKS: Final = ["writeReplace()Ljava/lang/Object;", "readResolve()Ljava/lang/Object;"]
SERIALIZATION_HOOKS: Final = (*_HOOKS, *_INHERITED_HOOKS)
# Library classes that serialize or deserialize on their caller's behalf.
SERIALIZERS: Final = (
    *("java/rmi/", "javax/rmi/", "javax/crypto/SealedObject", "java/security/SignedObject"),
    *("javax/sql/rowset/", "javax/management/remote/", "java/beans/beancontext/BeanContextSupport"),
)
_STREAMS: Final = ("java/io/ObjectOutputStream", "java/io/ObjectInputStream", "java/io/ObjectStreamClass")


@final
class Serialization(Analysis):
    """Keeps serial forms. Idle until the program opens an object stream, unless it is `active` because a library
    may. `on_streamed` hears of each class and member that a stream uses."""

    def __init__(
        self, enqueuer: Enqueuer, policy: AttributePolicy, active: bool, on_streamed: Callable[[Definition], None]
    ) -> None:
        super().__init__("serialization", enqueuer)
        self._policy = policy
        self._active = active
        self._on_streamed = on_streamed
        self._waiting: list[ClassDef] = []
        self._unversioned: list[ClassDef] = []  # they get a version field, unless the program could find it
        self._serializable_below: dict[ClassDef, bool] = {}

    def activate(self) -> None:
        self._active = True

    def library_called(self, target: MethodDef, caller: MethodDef) -> None:
        owner = target.owner.name
        opens_stream = owner in _STREAMS and target.name in ("<init>", "lookup", "lookupAny")
        self._active = self._active or opens_stream or owner.startswith(SERIALIZERS)

    def class_live(self, cls: ClassDef) -> None:
        if not cls.is_interface() and self.program.inherits(cls, SERIALIZABLE):
            self._waiting.append(cls)

    def fixpoint(self) -> None:
        while self._active and self._waiting:
            self._keep_serial_form(self._waiting.pop())
        for method in self.new_bodies() if self._active else []:
            self._keep_array_names(method)
        for cls in self._unversioned:
            if not keep.may(cls, keep.ADD_FIELDS):
                self._keep_default_version(cls)
        self._unversioned = [cls for cls in self._unversioned if keep.may(cls, keep.ADD_FIELDS)]

    def finish(self) -> None:
        """Once the shake is over, and before any member is removed."""
        for cls in self._unversioned:
            field = _explicit_version(cls)
            cls.add_field(field)
            self.enqueuer.declare_with_class(cls, field, Cause("is part of the serial form of", cls))

    def _keep_array_names(self, method: MethodDef) -> None:
        """Every array is serializable, and a stream names the class of its elements."""
        code = method.code
        for index, operand in enumerate([] if code is None else code.operands):
            if code is not None and operand is not None and code.ops[index] in (op.ANEWARRAY, op.MULTIANEWARRAY):
                cls = self.program.classes.get(class_in_name(operand.text) or "")
                if cls is not None and self._can_be_serializable(cls):
                    keep.forbid(cls, keep.NAME | keep.DISSOLVE, "a stream may name the class of an array of it")

    def _can_be_serializable(self, cls: ClassDef) -> bool:
        if cls not in self._serializable_below:
            subtypes = self.program.descendants(cls)
            self._serializable_below[cls] = any(self.program.inherits(each, SERIALIZABLE) for each in subtypes)
        return self._serializable_below[cls]

    def _keep_serial_form(self, cls: ClassDef) -> None:
        cause = Cause("is part of the serial form of", cls)
        changes = keep.REMOVE | keep.NAME | keep.OPTIMIZE
        if self.program.inherits(cls, ENUM):
            if cls.super_name == ENUM:
                keep.forbid(cls, changes, "it is serializable")
            return
        keep.forbid(cls, changes, "it is serializable")
        self.enqueuer.instantiate_with_class(cls, Cause("it can be deserialized"))
        self._on_streamed(cls)
        if cls.super_name == RECORD:
            self._policy.read.add(attr.RECORD)
        elif not any(field.name == VERSION_FIELD for field in cls.fields):
            self._unversioned.append(cls)
        elif not any(_is_version(field) for field in cls.fields):
            self._keep_default_version(cls)
        for field in cls.fields:
            if field.descriptor.startswith("[") and not field.has(acc.STATIC | acc.TRANSIENT):
                for element in descriptor_classes(self.program, field):
                    keep.forbid(element, keep.NAME | keep.DISSOLVE, "a stream names the class of an array of it")
        for name in cls.interfaces:
            self.enqueuer.need_class(name, cause)
        for member in self._serial_members(cls):
            if member is not None and not member.owner.is_library:
                self.enqueuer.use_with_class(cls, member, cause)
                self._on_streamed(member)

    def _keep_default_version(self, cls: ClassDef) -> None:
        """The class cannot be given a version field, so all that the default is computed from has to stay."""
        cause = Cause("decides the serial version of", cls)
        keep.forbid(cls, keep.CHANGE_ACCESS | keep.DROP_ATTRIBUTES | keep.CHANGE_INTERFACES, cause.as_reason())
        named = [self.program.classes[name] for name in cls.interfaces if name in self.program.classes]
        for member in cls.members():
            keep.forbid(member, keep.CHANGE_ACCESS, cause.as_reason())
            if _decides_version(member):
                self.enqueuer.declare_with_class(cls, member, cause)
                named += descriptor_classes(self.program, member)
        for other in named:
            keep.forbid(other, keep.REMOVE | keep.NAME | keep.DISSOLVE, cause.as_reason())

    def _serial_members(self, cls: ClassDef) -> list[Member | None]:
        members: list[Member | None] = [cls.method(key) for key in _HOOKS]
        for field in cls.fields:
            if not field.has(acc.STATIC | acc.TRANSIENT) or field.name in (
                VERSION_FIELD,
                "serialPersistentFields",
            ):
                members.append(field)
        if self.program.inherits(cls, "java/io/Externalizable"):
            members.append(cls.method("<init>()V"))
            keep.forbid(cls, keep.CHANGE_ACCESS, "it is externalizable")
        chain = self.program.ancestry(cls).chain
        plain = [ancestor for ancestor in chain if not self.program.inherits(ancestor, SERIALIZABLE)]
        inherited = [ancestor.method(key) for ancestor in chain for key in _INHERITED_HOOKS]
        for method in [*inherited, plain[0].method("<init>()V") if plain else None]:
            if method is not None and method.owner is not cls and not method.has(acc.VISIBILITY):
                keep.forbid(method.owner, keep.REPACKAGE, f"{cls.describe()} needs it to deserialize")
            members.append(method)
        return members


def _is_version(field: FieldDef) -> bool:
    return field.name == VERSION_FIELD and field.is_static() and field.has(acc.FINAL)


def _decides_version(member: Member) -> bool:
    return not member.is_private() or (isinstance(member, FieldDef) and not member.has(acc.STATIC | acc.TRANSIENT))


def _explicit_version(cls: ClassDef) -> FieldDef:
    """The default depends on the members, which are about to change."""
    field = FieldDef(cls, VERSION_FIELD, "J", acc.PRIVATE | acc.STATIC | acc.FINAL | acc.SYNTHETIC)
    field.constant = number(op.LONG, _default_serial_version(cls))
    return field


def _default_serial_version(cls: ClassDef) -> int:
    """Section 4.6 of the Java Object Serialization Specification."""
    access = next((row.access for row in cls.inner_classes if row.inner == cls.name), cls.access)
    parts = [_text(cls.name.replace("/", ".")), _int(access & (acc.PUBLIC | acc.FINAL | acc.INTERFACE | acc.ABSTRACT))]
    parts += [_text(name) for name in sorted([name.replace("/", ".") for name in cls.interfaces])]
    for field in sorted(cls.fields, key=lambda other: other.name):
        if _decides_version(field):
            parts += [_text(field.name), _int(field.access & 0xDF), _text(field.descriptor)]
    for method in sorted(cls.methods, key=lambda other: (not other.name.startswith("<"), other.name, other.descriptor)):
        if _decides_version(method):
            flags = acc.STATIC if method.is_class_initializer() else method.access & 0xD3F
            parts += [_text(method.name), _int(flags), _text(method.descriptor.replace("/", "."))]
    return int.from_bytes(hashlib.sha1(b"".join(parts), usedforsecurity=False).digest()[:8], "little", signed=True)


def _text(text: str) -> bytes:
    data = encode_modified_utf8(text)
    return len(data).to_bytes(2, "big") + data


def _int(value: int) -> bytes:
    return value.to_bytes(4, "big")
