"""Kotlin's `@Metadata` repeats the declarations of its class. It is not rewritten, so they stay as they are."""

from typing import Final

from jarpress.model.annotations import Annotation
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.signatures import classes_in_signature
from jarpress.shake.enqueuer import Enqueuer
from jarpress.shake.roots import Cause

METADATA: Final = "Lkotlin/Metadata;"
# Values of the element `k`: a source file, several that share a class, and one of those.
_FILE_KINDS: Final = (2, 4, 5)


def describes_file(annotation: Annotation) -> bool:
    """The class of a file has no objects, so only its name or a class literal leads to it."""
    if annotation.descriptor != METADATA:
        return False
    kinds = [value.number for name, value in annotation.elements if name == "k"]
    return any(kind is not None and kind.bits in _FILE_KINDS for kind in kinds)


def keep_described(enqueuer: Enqueuer, cls: ClassDef, metadata: Annotation) -> None:
    if cls in enqueuer.roots.described:
        return
    enqueuer.roots.described.add(cls)
    cause = Cause("is described by the Kotlin metadata of", cls)
    names = [cls.name, *[row.inner for row in cls.inner_classes if row.outer == cls.name]]
    for _, value in metadata.elements:
        for item in [value, *value.items]:
            names += [item.text, *classes_in_signature(item.text)]
    for member in cls.members():
        if not (isinstance(member, MethodDef) and member.is_class_initializer()):
            enqueuer.keep_with_class(cls, member, cause)
            # The metadata leaves out a descriptor that follows from the Kotlin types.
            names += classes_in_signature(member.descriptor)
    for name in names:
        named = enqueuer.program.classes.get(name)
        if named is not None:
            enqueuer.keep(named, cause)
