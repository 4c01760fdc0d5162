"""The plug-in for Kotlin. `@Metadata` repeats the declarations of its class and is not rewritten, so they stay."""

import re
from typing import Final, final

from jarpress.archive.mergers import Merger, take_first
from jarpress.facts import keep
from jarpress.model.annotations import Annotation
from jarpress.model.definitions import ClassDef, Definition, MethodDef
from jarpress.model.signatures import classes_in_signature
from jarpress.plugins.interface import Host, Plugin
from jarpress.plugins.kotlin.inline_functions import keep_inline_functions
from jarpress.shake.analyses.attributes import PendingAttributes, annotation_attribute, annotation_is_live
from jarpress.shake.enqueuer import Enqueuer
from jarpress.shake.roots import Cause

_MODULE_FILE: Final = r"META-INF/[^/]+\.kotlin_module"
# Beside the list of a module's files, a multiplatform library has the declarations of its common code.
COMPILER_FILES: Final = re.compile(_MODULE_FILE + r"|.+\.kotlin_metadata")
MERGERS: Final[dict[str, Merger]] = {_MODULE_FILE: take_first}
# Values of the element `k`: a source file, several that share a class, and one of those.
_FILE_KINDS: Final = (2, 4, 5)


@final
class Kotlin(Plugin):
    """Keeps all that a class's metadata describes, once the annotation is known to stay."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._pending = PendingAttributes(host.enqueuer, host.attributes)
        self._files: dict[ClassDef, Annotation] = {}  # the live classes of source files

    def start(self) -> bool:
        if self.host.config.keep_kotlin_metadata and "kotlin/Metadata" in self.program.classes:
            self.enqueuer.keep_whole(self.program.classes["kotlin/Metadata"], Cause("of -keepkotlinmetadata"))
        keep_inline_functions(self.enqueuer, [cls for cls in self.host.api if _metadata_of(cls)])
        # Otherwise every function of such a file would have to stay.
        files = [cls for cls in self.program.classes.values() if any(map(_describes_file, _metadata_of(cls)))]
        self.host.attributes.annotated_only_if_kept.update(files)
        return True

    def class_live(self, cls: ClassDef) -> None:
        self._pending.wake(cls)
        for metadata in _metadata_of(cls):
            self._pending.add(cls, annotation_attribute(metadata), metadata)
            if _describes_file(metadata):
                self._files[cls] = metadata

    def permission_lost(self, definition: Definition) -> None:
        self._pending.wake(definition)

    def fixpoint(self) -> None:
        for cls in [cls for cls in self._files if cls in self.enqueuer.class_literals]:
            if annotation_is_live(self.program, self.enqueuer.live, self._files[cls]):
                keep.forbid(cls, keep.DROP_ATTRIBUTES, "a reference to one of its functions reads its metadata")
                self._pending.wake(cls)
                del self._files[cls]
        while (use := self._pending.next_retained()) is not None:
            holder, _, metadata = use
            assert metadata is not None
            _keep_described(self.enqueuer, holder.home(), metadata)


def _metadata_of(cls: ClassDef) -> list[Annotation]:
    return [annotation for annotation in cls.annotations if annotation.descriptor == "Lkotlin/Metadata;"]


def _describes_file(metadata: Annotation) -> bool:
    """The class of a file has no objects, so only its name or a class literal leads to it."""
    kinds = [value.number for name, value in metadata.elements if name == "k"]
    return any(kind is not None and kind.bits in _FILE_KINDS for kind in kinds)


def _keep_described(enqueuer: Enqueuer, cls: ClassDef, metadata: Annotation) -> None:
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
