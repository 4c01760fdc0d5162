"""What each kind of reflective use needs of a class, whether the analysis or a trace tells of the use."""

from __future__ import annotations

from typing import Final, final

from jarpress.facts import keep
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, Definition, Member, MethodDef
from jarpress.model.signatures import uses_variable
from jarpress.reflection.resources import Resources
from jarpress.shake.enqueuer import Enqueuer
from jarpress.shake.roots import Cause, descriptor_classes

_CHECKS_ACCESS: Final = "reflection checks access to it"


@final
class Keeper:
    """Adds roots to the shake, and takes permissions away."""

    def __init__(self, enqueuer: Enqueuer, resources: Resources) -> None:
        self.enqueuer = enqueuer
        self.program = enqueuer.program
        self.named: set[ClassDef] = set()  # whose name or package is read, also of libraries
        self._resources = resources
        self._linkable: set[ClassDef] = set()
        self._bundles: list[ClassDef] | None = None
        self._api: dict[ClassDef, list[Definition]] = {}

    def keep_class(self, cause: Cause, name: str | None) -> None:
        """It is loaded by name. A class that is absent has to stay so."""
        cls = self.program.classes.get(name or "")
        if cls is not None:
            self.enqueuer.keep(cls, cause, keep.USED_BY_NAME & ~keep.ASSUME_USES_KNOWN)
        elif name is not None:
            self._resources.absent_classes[name] = None

    def reserve_member_names(self, names: set[str]) -> None:
        """A lookup that found nothing must go on finding nothing."""
        self._resources.member_names |= names

    def keep_name(self, cause: Cause, cls: ClassDef) -> None:
        self.named.add(cls)
        keep.forbid(cls, keep.NAME | keep.DISSOLVE, cause.as_reason())

    def keep_simple_name(self, cause: Cause, cls: ClassDef) -> None:
        """The simple and the canonical name of a nested class come from its attributes, and from those around it."""
        seen: set[ClassDef] = set()
        current: ClassDef | None = cls
        while current is not None and current not in seen:
            seen.add(current)
            self.keep_name(cause, current)
            outer = outer_name(current)
            if outer is not None:
                keep.forbid(current, keep.DROP_ATTRIBUTES, cause.as_reason())
            current = self.program.classes.get(outer or "")

    def keep_type_name(self, cause: Cause, cls: ClassDef) -> None:
        """A record prints its simple name, and a parameterized type that after the name of its owner."""
        outer = self.program.classes.get(outer_name(cls) or "")
        is_generic = any(other is not None and (other.signature or "").startswith("<") for other in (cls, outer))
        if cls.record_components is not None or is_generic:
            self.keep_simple_name(cause, cls)
        else:
            self.keep_name(cause, cls)

    def keep_plugin(self, cause: Cause, cls: ClassDef) -> None:
        """The JDK loads it by name, and calls a constructor or a static factory such as Swing's `createUI`."""
        self.keep_class(cause, cls.name)
        for method in cls.methods:
            is_factory = method.is_static() and method.has(acc.PUBLIC)
            if is_factory or (method.is_constructor() and not cls.has(acc.ABSTRACT)):
                self.enqueuer.keep(method, cause)

    def keep_bundle(self, cause: Cause, base: str) -> None:
        if self._bundles is None:
            classes = self.program.classes.values()
            self._bundles = [cls for cls in classes if self.program.inherits(cls, "java/util/ResourceBundle")]
        for cls in self._bundles:
            if cls.name == base or cls.name.startswith(base + "_"):
                self.keep_plugin(cause, cls)

    def declare_member(self, cause: Cause, cls: ClassDef, member: Member) -> None:
        """It can be found through the class, and looked at."""
        keep.forbid(member.owner, keep.CHANGE_ACCESS, _CHECKS_ACCESS)
        self.enqueuer.declare_with_class(cls, member, cause)

    def keep_member(self, cause: Cause, cls: ClassDef, member: Member) -> None:
        """It can be found through the class, and used."""
        keep.forbid(member.owner, keep.CHANGE_ACCESS, _CHECKS_ACCESS)
        if member.name == "<init>":
            keep.forbid(cls, keep.ASSUME_USES_KNOWN, "reflection creates it")
        if member.name == "<init>" and cls.has(acc.ABSTRACT):
            self.enqueuer.declare_with_class(cls, member, cause)
        else:
            self.enqueuer.use_with_class(cls, member, cause)

    def keep_allocated(self, cause: Cause, cls: ClassDef) -> None:
        if not cls.has(acc.ABSTRACT):
            self.enqueuer.instantiate_with_class(cls, cause)

    def keep_proxied(self, cause: Cause, interface: ClassDef) -> None:
        """The handler sees the methods' names and annotations, and the proxy reads their `throws` clauses."""
        for cls in list(self.program.ancestry(interface).types.values()) if interface.is_interface() else []:
            if not cls.is_library:
                self.enqueuer.keep(cls, cause, keep.DISSOLVE | keep.ASSUME_SUBTYPES_KNOWN | keep.CHANGE_ACCESS)
                self.enqueuer.keep_instantiated(cls, cause)
                for method in cls.methods:
                    if method.is_virtual():
                        self.enqueuer.keep(method, cause)

    def keep_linkable(self, cause: Cause, cls: ClassDef) -> None:
        """Code that is made at run time may use and extend it."""
        for holder in list(self.program.ancestry(cls).types.values()):
            if not holder.is_library and holder not in self._linkable:
                self._linkable.add(holder)
                self.enqueuer.keep_whole(holder, cause)

    def keep_api(self, cause: Cause, cls: ClassDef) -> list[Definition]:
        """Another jar may be compiled against the class, and against the types in its signatures. Returns what it can
        use, for the caller to tell the flow with which values."""
        offered = self._offered(cause, cls)
        members = [member for member in offered if isinstance(member, Member)]
        named = dict.fromkeys([other for member in members for other in descriptor_classes(self.program, member)])
        return offered + [definition for other in named for definition in self._offered(cause, other)]

    def _offered(self, cause: Cause, cls: ClassDef) -> list[Definition]:
        """Keeps and returns the class, its supertypes, and those of their members that other packages can use."""
        if cls not in self._api:
            holders = [holder for holder in self.program.ancestry(cls).types.values() if not holder.is_library]
            members = [part for holder in holders for part in holder.members() if part.has(acc.PUBLIC | acc.PROTECTED)]
            self._api[cls] = [*holders, *members]
            for holder in holders:
                self.enqueuer.keep(holder, cause, keep.USED_BY_NAME | keep.ASSUME_SUBTYPES_KNOWN)
                self.enqueuer.keep_instantiated(holder, cause)
            for member in members:
                self.enqueuer.keep(member, cause)
        return self._api[cls]

    def keep_package(self, cause: Cause, cls: ClassDef) -> None:
        keep.forbid(cls, keep.REPACKAGE | keep.DISSOLVE, f"{_agent(cause)} depends on its package")
        annotations = self.program.classes.get(cls.package() + "/package-info")
        if annotations is not None and any(annotation.visible for annotation in annotations.annotations):
            self.enqueuer.keep(annotations, cause)

    def keep_attributes(self, cause: Cause, cls: ClassDef) -> None:
        keep.forbid(cls, keep.DROP_ATTRIBUTES | keep.DISSOLVE | keep.CHANGE_ACCESS, f"{_agent(cause)} inspects it")
        self.keep_supertypes(cause, cls)

    def keep_generic_interfaces(self, cause: Cause, cls: ClassDef) -> None:
        """A Kotlin lambda prints them. A type variable is looked up in the surroundings, so it needs them all."""
        if cls.enclosing_class is None or (cls.signature or "").startswith("<") or uses_variable(cls.signature):
            self.keep_attributes(cause, cls)
        else:
            changes = keep.CHANGE_INTERFACES | keep.MERGE_VERTICALLY | keep.UNBOX
            keep.forbid(cls, changes, f"{_agent(cause)} asks for its interfaces")
            self.keep_supertypes(cause, cls)

    def keep_member_classes(self, cause: Cause, cls: ClassDef) -> None:
        for row in cls.inner_classes:
            if row.outer == cls.name:
                self.keep_class(cause, row.inner)

    def hide_from_lookups(self, member: Member) -> None:
        keep.forbid(member, keep.CHANGE_ACCESS, "reflection would find it if it were public")

    def keep_supertypes(self, cause: Cause, cls: ClassDef) -> None:
        """Also the interfaces that nothing else names."""
        if cls.interfaces:
            keep.forbid(cls, keep.CHANGE_INTERFACES, f"{_agent(cause)} can see its interfaces")
        for name in cls.supertype_names():
            parent = self.enqueuer.need_class(name, cause)
            if parent is not None:
                keep.forbid(parent, keep.DISSOLVE, f"{_agent(cause)} inspects its subtype")


def outer_name(cls: ClassDef) -> str | None:
    """The class that a member, local or anonymous class is declared in."""
    return next((row.outer for row in cls.inner_classes if row.inner == cls.name and row.outer), cls.enclosing_class)


def parameter_count(member: Member) -> int:
    return len(member.proto.kinds) if isinstance(member, MethodDef) else 0


def _agent(cause: Cause) -> str:
    return "reflection" if cause.by is None else cause.by.describe()
