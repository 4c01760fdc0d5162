"""Makes one class of several with the same superclass. A class id is added only if a call or a test needs it."""

from typing import final

from jarpress.facts import keep
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, FieldDef, MethodDef
from jarpress.model.refs import method_ref
from jarpress.model.signatures import map_descriptor
from jarpress.opt.context import Context
from jarpress.opt.method_equivalence import fingerprint
from jarpress.opt.namespace import is_visible_in
from jarpress.opt.synthesis import Synthesis
from jarpress.passes.merging.merger import Merger
from jarpress.program.resolution import lookup_method


def fuse(merger: Merger, group: list[ClassDef], class_id: FieldDef | None) -> None:
    """Into the first. A `class_id` is given if type tests read it."""
    _Fusion(merger, group, class_id).run()


def new_class_id(context: Context, target: ClassDef) -> FieldDef:
    """Fusing adds it to the class."""
    class_id = FieldDef(target, context.fresh_name("classId"), "I", acc.PUBLIC | acc.FINAL)
    class_id.origin.synthesized = True
    return class_id


def overrides(merger: Merger, method: MethodDef) -> bool:
    return method.is_virtual() and is_visible_in(merger.analyses.program, method.owner, method.key, method)


@final
class _Fusion:
    """Merges the members of one group of sibling classes."""

    def __init__(self, merger: Merger, group: list[ClassDef], class_id: FieldDef | None) -> None:
        self.merger = merger
        self.rewrite = merger.rewrite
        self.context = merger.analyses.context
        self.group = group
        self.target = group[0]
        self.class_id = class_id

    def run(self) -> None:
        merger, target = self.merger, self.target
        self._share_fields()
        virtuals: dict[str, list[MethodDef]] = {}
        for cls in self.group:
            for method in cls.methods.copy():
                if method.is_virtual() and (overrides(merger, method) or not merger.analyses.may_rename(method)):
                    virtuals.setdefault(method.key, []).append(method)
                elif not (cls is target and method.is_class_initializer()) and method.owner is cls:
                    merger.move(method, target)
        for methods in virtuals.values():
            self._combine(methods)
        if self.class_id is not None:
            target.add_field(self.class_id)
        self._combine_constructors()
        interfaces = [name for cls in self.group for name in cls.interfaces]
        self.rewrite.supertypes[target] = [target.super_name or "", *interfaces]

    def _share_fields(self) -> None:
        """An object uses only the fields of its own class, so the others' can be the same ones."""
        pool: dict[str, list[FieldDef]] = {}
        for cls in self.group:
            counts: dict[str, int] = {}
            for field in cls.fields:
                key = f"{field.access & ~acc.SYNTHETIC} {map_descriptor(field.descriptor, self.rewrite.types)}"
                is_free = not field.is_static() and self.merger.analyses.may_rename(field) and not field.annotations
                count = counts.get(key, 0)
                if is_free and count < len(pool.get(key, [])):
                    self.rewrite.replaced[field] = pool[key][count]
                    keep.forbid(pool[key][count], field.forbidden, "it also stands for a field that is restricted")
                else:
                    self.merger.move(field, self.target)
                    pool.setdefault(key, []).extend([field] if is_free else [])
                counts[key] = count + (1 if is_free else 0)

    def _combine(self, methods: list[MethodDef]) -> None:
        first = methods[0]
        parent = self.context.program.superclass(self.target)
        inherited = None if parent is None else lookup_method(self.context.program, parent, first.key)
        owners = [method.owner for method in methods]
        is_inherited = inherited is not None and inherited.is_virtual() and not inherited.has(acc.ABSTRACT)
        heirs = [number for number, cls in enumerate(self.group) if cls not in owners] if is_inherited else []
        alike: dict[tuple[object, ...], list[MethodDef]] = {}
        for method in methods:
            alike.setdefault(fingerprint(self.context, method, self.rewrite), []).append(method)
        if len(alike) == 1 and not heirs:
            self.rewrite.owners[first] = self.target
            for method in methods[1:]:
                self.rewrite.replaced[method] = first
                first.access |= method.access & acc.PUBLIC
                keep.forbid(first, method.forbidden, "it also stands for a method that is restricted")
            first.access &= ~acc.PROTECTED if first.has(acc.PUBLIC) else -1
        else:
            self._dispatch(methods, list(alike.values()), bool(heirs))

    def _dispatch(self, methods: list[MethodDef], cases: list[list[MethodDef]], calls_super: bool) -> None:
        first, target = methods[0], self.target
        is_public = any(method.has(acc.PUBLIC) for method in methods)
        made = Synthesis(
            target, first.name, first.descriptor, acc.PUBLIC if is_public else first.access & acc.VISIBILITY
        )
        bodies = [self.merger.copy_of(case[0], target) for case in cases]
        numbers = [[self.group.index(method.owner) for method in case] for case in cases]
        for index, case in enumerate(cases):
            for method in case:
                self.rewrite.replaced[method] = bodies[index]
                lost = method.forbidden & ~(keep.INLINE | keep.EDIT_CODE)
                keep.forbid(made.method, lost, "it stands for a method that is restricted")
        made.emit(op.ALOAD, 0)
        made.emit(op.GETFIELD, 0, self._class_id().ref())
        made.switch(sorted([number for case in numbers[0 if calls_super else 1 :] for number in case]))
        if calls_super:
            made.load_parameters()
            made.emit(op.INVOKESPECIAL, 0, method_ref(target.super_name or "", first.name, first.descriptor))
            made.emit_return()
        for index, body in enumerate(bodies):
            made.case(numbers[index] if calls_super or index > 0 else [])
            made.load_parameters()
            made.emit(op.INVOKEVIRTUAL, 0, body.ref())
            made.emit_return()
        target.methods.insert(0, made.method)  # first, so that references still find the method that it replaces

    def _class_id(self) -> FieldDef:
        if self.class_id is None:
            self.class_id = new_class_id(self.context, self.target)
        return self.class_id

    def _combine_constructors(self) -> None:
        seen: dict[tuple[object, ...], MethodDef] = {}
        for number, cls in enumerate(self.group):
            for method in [other for other in cls.methods if other.is_constructor()]:
                twin = seen.setdefault((method.access, *fingerprint(self.context, method, self.rewrite)), method)
                if twin is not method:
                    self.rewrite.replaced[method] = twin
                if self.class_id is not None:
                    self.merger.constructors.add_id(method, self.class_id, number)
