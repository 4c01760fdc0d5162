"""The rules against merging. Each is one function that says why not, and its name is what `why --not-merged` shows."""

from collections.abc import Callable
from typing import Final

from jarpress.analysis.cost import initializer_bytes
from jarpress.classfile.format import FIRST_VERSION_WITH_STRICT_FINALS, MAX_CODE_BYTES
from jarpress.facts import keep
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, Member, MethodDef
from jarpress.model.descriptors import ENUM, RECORD, THROWABLE
from jarpress.model.refs import MethodRef
from jarpress.opt.merge_analyses import MergeAnalyses
from jarpress.opt.namespace import is_visible_in
from jarpress.program.comparable_keys import is_comparable_key
from jarpress.program.resolution import special_target

ClassPolicy = Callable[[MergeAnalyses, ClassDef], str | None]
PairPolicy = Callable[
    [MergeAnalyses, ClassDef, ClassDef], str | None
]  # the class that would go, then the one that stays

# The JDK prints the names of their subclasses, or looks at what those declare.
_INSPECTED_PARENTS: Final = (THROWABLE, "java/lang/Thread", "java/lang/ClassLoader", "java/io/ObjectInputStream")


def first_objection(policies: dict[str, ClassPolicy], analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    for name, policy in policies.items():
        reason = policy(analyses, cls)
        if reason is not None:
            return f"{name}: {reason}"
    return None


def first_objection_to_pair(
    policies: dict[str, PairPolicy], analyses: MergeAnalyses, source: ClassDef, target: ClassDef
) -> str | None:
    for name, policy in policies.items():
        reason = policy(analyses, source, target)
        if reason is not None:
            return f"{name}: {reason}"
    return None


def _kept_from(cls: ClassDef, change: int) -> str | None:
    changes = change | keep.REMOVE | keep.EDIT_CODE
    return None if keep.may(cls, changes) else f"{cls.describe()} is kept because {keep.why_not(cls, changes)}"


def _kept_vertically(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    return _kept_from(cls, keep.MERGE_VERTICALLY)


def _kept_horizontally(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    return _kept_from(cls, keep.MERGE_HORIZONTALLY)


def _class_literal(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    is_held = cls.name in analyses.uses.literals or cls.name in analyses.uses.self_aware
    return "the program holds its Class" if is_held else None


def _class_lock(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    locks = any(method.is_static() and method.has(acc.SYNCHRONIZED) for method in cls.methods)
    return "a static method locks it" if locks else None


def _attributes(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    if cls.annotations or cls.record_components is not None or cls.name in analyses.uses.described:
        return "reflection can read annotations or signatures that involve it"
    if is_comparable_key(analyses.program, cls) and cls in analyses.context.instantiated:
        return "HashMap reads from its signature that its objects are comparable"
    return "a nested class that is kept as such belongs to it" if cls.name in analyses.uses.enclosing else None


def _instantiated(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    return "it has objects of its own" if cls in analyses.context.instantiated else None


def _subtypes(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    return "it has subtypes" if analyses.program.children(cls) else None


def _type_test(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    if cls.name not in analyses.uses.tested:
        return None
    if cls.name in analyses.uses.tested_by_jvm:
        return "a catch or a lambda tests for it"
    tests, settings = analyses.tests_of(cls), analyses.context.settings
    if tests is None or cls.is_interface() or cls not in analyses.context.instantiated:
        return "it is tested for, and has no objects that could hold a class id"
    if tests.fixed_in is not None:
        return f"{tests.fixed_in.describe()} tests for it, and cannot be changed"
    if tests.casts and not (settings.naming.renames and keep.may(cls, keep.RENAME)):
        return "a cast tests for it, and would show its name if it failed"
    return "a cast or instanceof tests for it, which is faster without a class id" if settings.for_speed else None


def _array_type(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    is_element = cls.name in analyses.uses.made_as_array or cls.name in analyses.uses.tested_as_array
    return "arrays check their elements against it" if is_element else None


def _special_parent(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    if cls.super_name == ENUM or cls.super_name == RECORD or analyses.facts.has_finalizer(cls):
        return "the JVM treats it specially"
    is_inspected = any(analyses.program.inherits(cls, name) for name in _INSPECTED_PARENTS)
    is_inspected = is_inspected or any(map(_may_compare_classes, analyses.program.ancestry(cls).chain))
    return "a library may look at its class" if is_inspected or analyses.mobility.is_optional(cls.name) else None


def _may_compare_classes(parent: ClassDef) -> bool:
    """The collections' `equals` is specified to look at contents alone, and an enum's at identity."""
    has_equals = parent.is_library and parent.method("equals(Ljava/lang/Object;)Z") is not None
    return has_equals and parent.super_name is not None and not parent.name.startswith(("java/util/", ENUM))


def _constructor_reference(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    for method in cls.methods:
        if method.is_constructor() and not can_extend(analyses, method):
            return "a constructor cannot take another parameter"
    return None


def can_extend(analyses: MergeAnalyses, constructor: MethodDef) -> bool:
    is_free = keep.may(constructor, keep.CHANGE_SIGNATURE) and constructor not in analyses.facts.handles.members
    return is_free and constructor.parameter_slots() < 240


def _get_class(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    is_free = keep.may(cls, keep.SHARE_CLASS) or cls not in analyses.context.instantiated
    return None if is_free else f"the class of its objects matters: {keep.why_not(cls, keep.SHARE_CLASS)}"


def _own_initializer(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    if analyses.facts.early_objects.may_outlive_supertype(cls):
        return "a supertype may fail to initialize after it has initialized this class"
    is_fixed = cls.initializer() is not None and not analyses.initializers.are_movable(cls)
    return "its static initializer must run when it does" if is_fixed else None


def _kept_target(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    changes = keep.MERGE_VERTICALLY | keep.EDIT_CODE
    if target.name in analyses.uses.described and target.signature is not None:
        return f"a generic signature that is kept names {target.describe()}"
    return None if keep.may(target, changes) else f"{target.describe()} is kept: {keep.why_not(target, changes)}"


def _kept_host(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    changes = keep.MERGE_HORIZONTALLY | keep.EDIT_CODE
    if analyses.mobility.is_optional(cls.name):
        return f"{cls.describe()} may fail to load"
    return None if keep.may(cls, changes) else f"{cls.describe()} is kept: {keep.why_not(cls, changes)}"


def _class_file(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    if source.group != target.group:
        return "they belong to different outputs"
    if source.version < FIRST_VERSION_WITH_STRICT_FINALS <= target.version:
        writers = [
            method
            for field in source.fields
            if field.has(acc.FINAL)
            for method in analyses.facts.usage.writers.get(field, {})
        ]
        if any(not method.name.startswith("<") for method in writers):
            return "only an old class file may write a final field outside its initializers"
    return "its class file is newer" if source.version > target.version else None


def _pool_size(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    return objection_of_limits(analyses, source, target, 0, 0)


def objection_of_limits(
    analyses: MergeAnalyses, source: ClassDef, target: ClassDef, added_entries: int, added_initializer_bytes: int
) -> str | None:
    """The added amounts are what other classes already bring to the target."""
    pools = analyses.pools
    if not pools.has_room(source, 0) or not pools.has_room(target, pools.count(source) + added_entries):
        return "one constant pool might not hold both"
    own = initializer_bytes(source)
    is_too_long = own > 0 and own + initializer_bytes(target) + added_initializer_bytes > MAX_CODE_BYTES
    return "one method might not hold both static initializers" if is_too_long else None


def _package_access(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    is_reachable = source.package() == target.package() or (
        target.has(acc.PUBLIC) and not analyses.depends_on_package(source)
    )
    is_as_open = target.has(acc.PUBLIC) or not source.has(acc.PUBLIC)
    return None if is_reachable and is_as_open else "access depends on its package"


def _optional_code(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    """Verifying a class can load what its code names."""
    is_same = analyses.optional_classes(source) == analyses.optional_classes(target)
    return None if is_same else "only one of them names classes that may be absent at run time"


def _optional_code_of_subtype(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    """Whoever uses the subtype loads the supertype too, but not the other way round."""
    is_optional = bool(analyses.optional_classes(target)) or analyses.mobility.is_optional(target.name)
    is_same = analyses.optional_classes(source) == analyses.optional_classes(target)
    is_apart = analyses.mobility.is_optional(target.name) != analyses.mobility.is_optional(source.name)
    if is_apart or (is_optional and not is_same and any(member.is_static() for member in source.members())):
        return f"{target.describe()} names classes that may be absent at run time"
    return None


def _array_test(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    if source.name not in analyses.uses.made_as_array:
        return None
    gained = [name for name in analyses.program.ancestry(target).types if not analyses.program.inherits(source, name)]
    is_told = any(name in analyses.uses.tested_as_array or name in analyses.uses.literals for name in gained)
    if analyses.program.has_unseen_code:
        is_told = is_told or any(name not in analyses.program.classes for name in gained)
    is_told = is_told or target.name in analyses.uses.made_as_array  # by getClass
    return "a test can tell arrays of the two apart" if is_told else None


def _initializer_order(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    initializers, own = analyses.initializers, source.initializer()
    has_bodies = source.is_interface() and target.is_interface() and any(method.code for method in source.methods)
    if not has_bodies and not any(member.is_static() for member in source.members()):
        return None
    is_fixed = own is not None and not initializers.is_movable(own)
    if is_fixed and (source.is_interface() or target.initializer() is not None):
        return "its static initializer must run when it does"
    if (
        own is not None
        and analyses.facts.early_objects.may_fail(own)
        and any(member.is_static() and member is not own for member in source.members())
    ):
        return "its static initializer may fail after it has initialized its subtype"
    return None if initializers.are_movable(target, source) else "using it would initialize its subtype"


def _interface_order(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    """A class that lists the source too would reach the source's superinterfaces later, through the target."""
    if not target.is_interface() or len(analyses.program.children(source)) == 1:
        return None
    for ancestor in analyses.program.ancestry(source).types.values():
        initializer = ancestor.initializer() if ancestor.is_interface() and not ancestor.is_library else None
        if initializer is not None and not analyses.initializers.is_movable(initializer):
            return f"{ancestor.describe()} could be initialized later"
    return None


def _default_super_call(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    for method in target.methods:
        code = method.code
        for index, ref in enumerate([] if code is None else code.operands):
            if code is not None and code.ops[index] == op.INVOKESPECIAL and isinstance(ref, MethodRef):
                called = special_target(analyses.program, target, ref)
                is_through = ref.owner == source.name or (source.name == target.super_name and not ref.on_interface)
                if is_through and called is not None and called.owner is not source and called.owner.is_interface():
                    return f"a super call goes through it to {called.describe()}"
    return None


def _member_names(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    for member in source.members():
        is_virtual = isinstance(member, MethodDef) and member.is_virtual()
        namesake = target.method(member.name + member.descriptor)
        if is_virtual and namesake is not None and not namesake.is_virtual():
            return f"{namesake.describe()} has the name of an inherited method"
        if is_virtual and source.is_interface() and member.name in ("clone", "finalize") and namesake is None:
            return f"{member.describe()} has the name of a protected method"
        if not is_virtual and not analyses.may_rename(member) and _clashes(analyses, member, target):
            return f"{member.describe()} cannot be renamed"
    return None


def _override_access(analyses: MergeAnalyses, source: ClassDef, target: ClassDef) -> str | None:
    """A method that was made public may have an override that was not. Its callers would come to name that one."""
    for method in source.methods:
        override = target.method(method.key) if method.is_virtual() and method.has(acc.PUBLIC) else None
        if override is not None and not override.has(acc.PUBLIC):
            return f"{override.describe()} is less accessible than the method that it overrides"
    return None


def _clashes(analyses: MergeAnalyses, member: Member, target: ClassDef) -> bool:
    """Whether the member needs another name in the target."""
    if member.name.startswith("<"):
        return False
    if isinstance(member, MethodDef):
        return any(
            is_visible_in(analyses.program, cls, member.key, member) for cls in analyses.program.descendants(target)
        )
    return target.field(f"{member.name}:{member.descriptor}") is not None


VERTICAL_SOURCE: Final[dict[str, ClassPolicy]] = {
    "kept": _kept_vertically,
    "instantiated": _instantiated,
    "class literal": _class_literal,
    "class lock": _class_lock,
    "attributes": _attributes,
}
VERTICAL_PAIR: Final[dict[str, PairPolicy]] = {
    "kept target": _kept_target,
    "class file": _class_file,
    "package access": _package_access,
    "optional code": _optional_code_of_subtype,
    "array test": _array_test,
    "initializer order": _initializer_order,
    "interface order": _interface_order,
    "default super call": _default_super_call,
    "member names": _member_names,
    "override access": _override_access,
    "pool size": _pool_size,
}
HORIZONTAL: Final[dict[str, ClassPolicy]] = {
    "kept": _kept_horizontally,
    "subtypes": _subtypes,
    "special parent": _special_parent,
    "class literal": _class_literal,
    "class lock": _class_lock,
    "attributes": _attributes,
    "type test": _type_test,
    "array type": _array_type,
    "initializer": _own_initializer,
    "constructor reference": _constructor_reference,
    "getClass": _get_class,
}
HORIZONTAL_PAIR: Final[dict[str, PairPolicy]] = {
    "class file": _class_file,
    "package access": _package_access,
    "optional code": _optional_code,
    "member names": _member_names,
}
HOST: Final[dict[str, ClassPolicy]] = {"kept host": _kept_host}
