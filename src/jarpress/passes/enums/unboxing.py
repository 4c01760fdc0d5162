"""Turns an enum into ints. What is left of its class holds static members, and is merged away later.

    enum Suit { CLUBS, HEARTS }  Suit s = Suit.HEARTS; use(s.ordinal());      int s = 2; use(s - 1);

Legal when no constant is ever used as an object, its fields hold constants, and every member that mentions the enum
may change its signature.
"""

from jarpress.analysis.classes.enum_constants import EnumConstants, read_constants
from jarpress.analysis.classes.enum_uses import EnumUses
from jarpress.facts import keep
from jarpress.lower.lowering import lower
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, FieldDef, Member, MethodDef
from jarpress.model.descriptors import ENUM, OBJECT
from jarpress.model.mentions import classes_in_operand
from jarpress.opt.context import Context
from jarpress.opt.merge_analyses import MergeAnalyses
from jarpress.opt.namespace import Namespace
from jarpress.opt.rewrite import forget_parameters
from jarpress.opt.rounds import can_edit
from jarpress.opt.uses import operands_of
from jarpress.passes.enums.code_rewriting import Unboxer, unboxed
from jarpress.program.families import Families
from jarpress.shake.roots import descriptor_classes
from jarpress.ssa.lift import lift
from jarpress.ssa.tidy import tidy


def unbox_enums(context: Context) -> None:
    program = context.program
    candidates = [cls for cls in program.classes.values() if cls.super_name == ENUM]
    if not candidates:
        return
    analyses = MergeAnalyses(context)
    problems = {cls.name: problem for cls in candidates if (problem := _obstacle(analyses, cls)) is not None}
    enums: dict[ClassDef, EnumConstants] = {}
    for cls in [cls for cls in candidates if cls.name not in problems]:
        constants = read_constants(analyses.facts, cls)
        if constants is None:
            problems[cls.name] = "its constructor does more than store constants"
        elif not analyses.facts.initializes_quietly(cls, None):
            # The helpers go into its class, so even a use of null would initialize it.
            problems[cls.name] = "its static initializer can be noticed"
        else:
            enums[cls] = constants
    by_name = {cls.name: cls for cls in enums}
    for method in _users(context, enums):
        if not can_edit(method) or analyses.pools.is_full(method.owner):
            for name in [name for name in _mentioned(method) if name in by_name]:
                problems.setdefault(name, f"{method.describe()} is too large to change, or must stay as it is")
        for name, use in _uses_as_objects(context, method, by_name).items():
            problems.setdefault(name, use)
    declarations = _plan_declarations(analyses, enums, problems)
    for cls in candidates:
        if cls.name in problems:
            context.decisions.decline(cls, "unbox the enum", problems[cls.name])
    allowed = [cls for cls in enums if cls.name not in problems]
    allowed = [
        cls for cls in allowed if context.decisions.allow(cls, "unbox the enum", "it is never used as an object")
    ]
    if len(allowed) < len(enums):
        enums = {cls: enums[cls] for cls in allowed}
        declarations = _plan_declarations(analyses, enums, problems)
    if enums and not any(cls.name in problems for cls in enums):
        _unbox(context, enums, declarations)


def _obstacle(analyses: MergeAnalyses, cls: ClassDef) -> str | None:
    changes = keep.UNBOX | keep.EDIT_CODE
    if not keep.may(cls, changes):
        return f"it is kept because {keep.why_not(cls, changes)}"
    if analyses.program.children(cls) or cls.interfaces:
        return "it implements an interface, or has a constant with a body"
    if cls.name in analyses.uses.described or cls.name in analyses.uses.enclosing or cls.annotations:
        return "reflection can read annotations, signatures or nesting that involve it"
    for member in cls.members():
        if (
            member.has(acc.SYNCHRONIZED if isinstance(member, MethodDef) else 0)
            or member in analyses.facts.handles.members
        ):
            return f"{member.describe()} needs an object"
    value_of = _value_of(cls)
    return "valueOf is called" if value_of is not None and analyses.facts.usage.sites.get(value_of) else None


def _value_of(enum: ClassDef) -> MethodDef | None:
    return enum.method(f"valueOf(Ljava/lang/String;)L{enum.name};")


def _is_dropped(member: Member, enums: dict[ClassDef, EnumConstants]) -> bool:
    if member.owner not in enums:
        return False
    is_state = isinstance(member, FieldDef) and not member.is_static()
    return is_state or member.name == "<init>" or member is _value_of(member.owner)


def _users(context: Context, enums: dict[ClassDef, EnumConstants]) -> list[MethodDef]:
    names = {cls.name for cls in enums}
    found: list[MethodDef] = []
    for method in context.program.methods() if enums else []:
        if method.code is not None and not _is_dropped(method, enums) and not names.isdisjoint(_mentioned(method)):
            found.append(method)
    return found


def _mentioned(method: MethodDef) -> list[str]:
    in_code = [name for operand in operands_of([method]) for name in classes_in_operand(operand)]
    return [method.owner.name, *method.proto.classes, *in_code]


def _uses_as_objects(context: Context, method: MethodDef, enums: dict[str, ClassDef]) -> dict[str, str]:
    assert method.code is not None
    graph = lift(method, method.code)
    problems = EnumUses(context.program, enums, graph).problems
    graph.release()
    return problems


def _plan_declarations(
    analyses: MergeAnalyses, enums: dict[ClassDef, EnumConstants], problems: dict[str, str]
) -> dict[Member, tuple[str, str]]:
    """The new name and descriptor of each member that changes. An enum that prevents one is added to `problems`."""
    program = analyses.program
    enums = {cls: constants for cls, constants in enums.items() if cls.name not in problems}
    if not enums:
        return {}
    families, namespace = Families(program), Namespace(analyses.context)
    declarations: dict[Member, tuple[str, str]] = {}
    for member in [member for cls in program.classes.values() for member in cls.members()]:
        is_on_enum = member.owner in enums and not member.is_static()
        involved = [cls for cls in descriptor_classes(program, member) if cls in enums] + [member.owner] * is_on_enum
        if not involved or member in declarations or _is_dropped(member, enums):
            continue
        descriptor = unboxed(member.descriptor, {cls.name for cls in involved})
        descriptor = "(I" + descriptor[1:] if is_on_enum else descriptor
        family: list[Member] = [member]
        if isinstance(member, MethodDef):
            methods = [member] if member.owner in enums else families.of(member).methods
            family = [*methods]
            name = (
                member.name
                if member.key == f"values()[L{member.owner.name};"
                else namespace.name_for(methods, descriptor)
            )
        elif analyses.may_rename(member):
            name = analyses.context.fresh_name(member.origin.name)
        else:
            namesakes = [
                field for cls in program.descendants(member.owner) for field in cls.fields if field.name == member.name
            ]
            name = member.name if len(namesakes) == 1 else None
        is_free = member.owner in enums or all(keep.may(other, keep.CHANGE_SIGNATURE) for other in family)
        if name is None or not is_free:
            for cls in involved:
                problems.setdefault(cls.name, f"{member.describe()} cannot change its signature")
        else:
            declarations.update(dict.fromkeys(family, (name, descriptor)))
    return declarations


def _unbox(context: Context, enums: dict[ClassDef, EnumConstants], declarations: dict[Member, tuple[str, str]]) -> None:
    program = context.program
    by_name = {cls.name: cls for cls in enums}
    unboxer = Unboxer(context, enums, declarations)
    graphs = [lift(method, method.code) for method in _users(context, enums) if method.code is not None]
    for graph in graphs:
        unboxer.edit(graph, EnumUses(program, by_name, graph))
    for cls in enums:
        _make_plain(context, cls, enums)
    for member, (name, descriptor) in declarations.items():
        member.signature = None
        if isinstance(member, MethodDef):
            member.redeclare(name, descriptor)
            forget_parameters(member)
        elif isinstance(member, FieldDef):
            member.redeclare(name, descriptor)
    for helper in unboxer.helpers.values():
        helper.owner.add_method(helper)
    for graph in graphs:
        tidy(graph)
        graph.method.code = lower(graph)
        graph.release()
    for cls in program.classes.values():
        cls.reindex()
        for row in cls.inner_classes:
            if row.inner in by_name:
                row.access &= ~acc.ENUM
    program.changed()
    program_facts = context.program_facts
    storing = [
        method
        for method, found in program_facts.method_facts.items()
        if not declarations.keys().isdisjoint(found.summary.stores_constant)
    ]
    for member in [*declarations, *storing, *[graph.method for graph in graphs]]:
        program_facts.forget(member)
    context.call_sites = None


def _make_plain(context: Context, cls: ClassDef, enums: dict[ClassDef, EnumConstants]) -> None:
    cls.fields = [field for field in cls.fields if not _is_dropped(field, enums)]
    cls.methods = [method for method in cls.methods if not _is_dropped(method, enums)]
    for member in cls.members():
        member.access = member.access & ~(acc.ENUM | (acc.FINAL if isinstance(member, MethodDef) else 0)) | acc.STATIC
        if member.origin.name == "values" or member.origin.name == "toString":
            # The JDK no longer calls it by name.
            member.forbidden &= keep.INLINE | keep.EDIT_CODE
    cls.super_name, cls.signature = OBJECT, None
    cls.access &= ~acc.ENUM
    context.instantiated.discard(cls)
    context.roots.with_class.pop(cls, None)
