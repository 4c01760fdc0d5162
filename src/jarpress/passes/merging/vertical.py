"""Vertical class merging: folds a class or interface that is never instantiated into its only subtype.

    abstract class Shape { int sides; }  class Square extends Shape { }      class Square { int sides; }

Legal when `policies` has no objection, and no two signatures collide that cannot be renamed.
"""

from typing import Final

from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.refs import MethodRef, method_ref
from jarpress.opt.context import Context
from jarpress.opt.merge_analyses import MergeAnalyses
from jarpress.passes.merging import policies
from jarpress.passes.merging.casts import add_missing_casts
from jarpress.passes.merging.merger import Merger
from jarpress.program.hierarchy import Program
from jarpress.program.resolution import special_target

_MOST_BATCHES: Final = 2
_CLASSES_PER_MERGE: Final = 1000  # a batch goes through the whole program, which fewer merges do not pay for


def merge_vertically(context: Context) -> None:
    for _ in range(_MOST_BATCHES):
        if not _merge_batch(context):
            return


def _merge_batch(context: Context) -> bool:
    """A class takes part in one merge of a batch. Tells whether enough others had to wait."""
    program = context.program
    analyses = MergeAnalyses(context)
    merger = Merger(analyses)
    pairs: list[tuple[ClassDef, ClassDef]] = []
    busy: set[ClassDef] = set()
    waiting = 0
    for source in program.classes.values():
        target = _only_subtype(program, source)
        objection = policies.first_objection(policies.VERTICAL_SOURCE, analyses, source)
        if target is not None:
            objection = objection or policies.first_objection_to_pair(policies.VERTICAL_PAIR, analyses, source, target)
        if target is None or objection is not None:
            count = len(program.children(source))
            reason = objection if target is not None else f"one subtype: it has {count}"
            context.decisions.decline(source, "merge into its subtype", reason or "")
        elif source in busy or target in busy or program.superclass(target) in busy:
            waiting += 1
        elif merger.admit(source, target, "that is its only subtype"):
            pairs.append((source, target))
            busy.update([source, target])
    if not pairs:
        return False
    merger.begin()
    for source, target in pairs:
        _merge(merger, source, target)
    for supertypes in merger.rewrite.supertypes.values():
        supertypes[1:] = [name for name in supertypes[1:] if name not in merger.rewrite.types]
    former_interfaces = {target for source, target in pairs if source.is_interface() and not target.is_interface()}
    merger.finish()
    add_missing_casts(program, former_interfaces)
    return waiting * _CLASSES_PER_MERGE >= len(program.classes)


def _only_subtype(program: Program, cls: ClassDef) -> ClassDef | None:
    """Those below it may name the interface again."""
    children = program.children(cls)
    top = min(children, key=lambda child: program.ancestry(child).depth, default=None)
    return top if top is not None and all(program.inherits(child, top.name) for child in children) else None


def _merge(merger: Merger, source: ClassDef, target: ClassDef) -> None:
    program, rewrite = merger.analyses.program, merger.rewrite
    overridden: dict[MethodDef, None] = {}
    for member in source.members():
        if not isinstance(member, MethodDef) or not member.is_virtual():
            merger.move(member, target)
        elif (override := _override(program, member, target)) is None:
            rewrite.owners[member] = target
        else:
            rewrite.replaced[member] = override
            overridden[member] = None
    _redirect_super_calls(merger, source, target, overridden)
    for child in program.children(source):
        supertypes = rewrite.supertypes.setdefault(child, child.supertype_names().copy())
        # In its place, since interfaces are initialized in the order in which they are listed.
        place = supertypes.index(source.name)
        inherited = source.interfaces if source.is_interface() else source.supertype_names()
        supertypes[place : place + 1] = inherited if child is target else []
    for name in source.supertype_names():
        sealed = program.classes.get(name)
        if sealed is not None and sealed.permitted_subclasses is not None:
            sealed.permitted_subclasses.append(target.name)


def _override(program: Program, method: MethodDef, target: ClassDef) -> MethodDef | None:
    """A class's method wins over an interface's, also when it is inherited."""
    for cls in program.ancestry(target).chain if not target.is_interface() else [target]:
        found = cls.method(method.key)
        if found is not None and found.is_virtual():
            return None if found is method else found
    return None


def _redirect_super_calls(
    merger: Merger, source: ClassDef, target: ClassDef, overridden: dict[MethodDef, None]
) -> None:
    """The source may make such calls too: Scala and Kotlin reach a default method through a static one next to it."""
    program = merger.analyses.program
    copies: dict[MethodDef, MethodDef] = {}
    for method in [method for cls in [source, *program.children(source)] for method in cls.methods]:
        code = method.code
        if code is None or op.INVOKESPECIAL not in code.ops:
            continue
        code = method.code = code.copy()
        code.ops, code.operands = code.ops.copy(), code.operands.copy()
        is_merged = method.owner is source or method.owner is target
        for index, ref in enumerate(code.operands):
            if code.ops[index] != op.INVOKESPECIAL or not isinstance(ref, MethodRef) or ref.name == "<init>":
                continue
            called = special_target(program, method.owner, ref)
            if called is not None and called.owner is source:
                needs_copy = called in overridden or not is_merged
                if needs_copy and called not in copies:
                    copies[called] = merger.copy_of(called, target)
                code.operands[index] = (copies[called] if needs_copy else called).ref()
                if needs_copy and not called.has(acc.ABSTRACT):
                    code.ops[index] = op.INVOKEINTERFACE if source.is_interface() else op.INVOKEVIRTUAL
            elif ref.owner == source.name:
                code.operands[index] = method_ref(source.super_name or "", ref.name, ref.descriptor)
    for called, copy in copies.items():
        copy.code = called.code  # with its own calls redirected
