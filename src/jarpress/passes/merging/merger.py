"""A batch of merges: `admit` each, then `begin`, move the members, and `finish`."""

from typing import final

from jarpress.facts import keep
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.code import Code, Handler
from jarpress.model.definitions import ClassDef, Definition, Member, MethodDef
from jarpress.model.refs import SwitchTable
from jarpress.model.signatures import classes_in_signature
from jarpress.opt.merge_analyses import MergeAnalyses
from jarpress.opt.rewrite import Rewrite, apply_rewrite
from jarpress.passes.merging.collisions import Collisions
from jarpress.passes.merging.constructors import Constructors
from jarpress.passes.merging.policies import can_extend
from jarpress.program.comparable_keys import is_comparable_key, key_signature


@final
class Merger:
    def __init__(self, analyses: MergeAnalyses) -> None:
        self.analyses = analyses
        self.rewrite = Rewrite()
        self.constructors = Constructors(analyses.program, self.rewrite)
        self._collisions = Collisions(analyses)
        self._targets: dict[ClassDef, ClassDef] = {}
        self._comparable_keys = [
            cls for cls in analyses.program.classes.values() if is_comparable_key(analyses.program, cls)
        ]

    def admit(self, source: ClassDef, target: ClassDef, why: str) -> bool:
        """Whether the merge may go ahead. Spends fuel, and logs a refusal."""
        decisions, what = self.analyses.context.decisions, f"merge into {target.describe()}"
        if decisions.spent >= decisions.fuel:
            return False
        problem = self._collisions.admit(source, target)
        if problem is not None:
            decisions.decline(source, what, problem)
            return False
        self._targets[source] = target
        return decisions.allow(source, what, why)

    def begin(self) -> None:
        """Ends admission. From here on, members with different signatures stay different."""
        if self._collisions.names:
            renaming = Rewrite()
            renaming.names = self._collisions.names
            apply_rewrite(self.analyses.program, renaming, self.analyses.context.program_facts.method_facts)
        self.rewrite.types = self._collisions.types
        self.rewrite.merged = dict.fromkeys(self._targets)

    def move(self, member: Member, target: ClassDef) -> None:
        """Under a fresh name, if it may have one. A static initializer is joined with the target's."""
        if isinstance(member, MethodDef) and member.is_class_initializer():
            self._join_initializer(member, target)
            return
        self.rewrite.owners[member] = target
        if member.name != "<init>" and self.analyses.may_rename(member):
            self.rewrite.names[member] = self.analyses.context.fresh_name(member.origin.name)

    def copy_of(self, method: MethodDef, target: ClassDef) -> MethodDef:
        """The same body under a name of its own, so that it overrides nothing."""
        name = self.analyses.context.fresh_name(method.origin.name)
        access = method.access & ~(acc.VISIBILITY | acc.BRIDGE | acc.VARARGS) | acc.PUBLIC
        copy = MethodDef(method.owner, name, method.descriptor, access)
        copy.origin, copy.code = method.origin, method.code
        keep.forbid(copy, method.forbidden & (keep.INLINE | keep.EDIT_CODE), "the method that it came from is kept")
        method.owner.add_method(copy)
        self.rewrite.owners[copy] = target
        return copy

    def _join_initializer(self, initializer: MethodDef, target: ClassDef) -> None:
        own = target.initializer()
        if own is None:
            initializer.owner.methods.remove(initializer)
            initializer.owner.reindex()
            target.add_method(initializer)
        else:
            assert initializer.code is not None and own.code is not None
            own.code = _one_after_another(initializer.code, own.code)
            self.rewrite.replaced[initializer] = own

    def finish(self) -> None:
        context, program = self.analyses.context, self.analyses.program
        program.members_changed()
        methods = program.methods()
        arities = {method: len(method.proto.kinds) for method in methods if method.is_constructor()}
        self.constructors.finish(
            {other for other in methods if other.is_constructor() and not can_extend(self.analyses, other)}
        )
        for source, target in self._targets.items():
            target.inner_classes += source.inner_classes
            if source in context.instantiated:
                context.instantiated.add(target)
            if source in context.access_checked:
                context.access_checked[target] = None
            lost = source.forbidden & (keep.REPACKAGE | keep.GATHER)
            keep.forbid(target, lost, "a class that depends on its package is part of it")
            keep.forbid(target, source.forbidden & keep.MERGE, f"{source.describe()} is part of it")
        self._drop_stale_attributes()
        apply_rewrite(program, self.rewrite, context.program_facts.method_facts)
        for cls in self._comparable_keys:
            cls.signature = cls.signature or key_signature(cls)
        for member in self.rewrite.replaced.values():
            context.program_facts.forget(member)
        for method, before in arities.items():
            if len(method.proto.kinds) != before:
                context.program_facts.forget(method)
        context.program_facts.rename_types(self.rewrite.types)
        context.call_sites = None

    def _drop_stale_attributes(self) -> None:
        gone = self.rewrite.types
        changed = {*gone, *gone.values()}
        for cls in self.analyses.program.classes.values():
            cls.inner_classes = list({row.inner: row for row in cls.inner_classes if row.inner not in gone}.values())
            holders: list[Definition] = [cls, *cls.members()]
            for holder in holders:
                signature = holder.signature
                if signature is not None and keep.may(holder, keep.DROP_SIGNATURE):
                    is_stale = cls.name in changed or any(name in changed for name in classes_in_signature(signature))
                    holder.signature = None if is_stale else signature


def _one_after_another(first: Code, second: Code) -> Code:
    joined = Code()
    for code in (first, second):
        start = len(joined.ops)
        for index, opcode in enumerate(code.ops):
            arg, operand = code.args[index], code.operands[index]
            if opcode == op.RETURN and code is first:
                opcode, arg = op.GOTO, len(first.ops)
            if isinstance(operand, SwitchTable):
                operand = SwitchTable(operand.keys, [start + target for target in operand.targets])
            joined.add(opcode, arg + start if op.has_target(opcode) else arg, operand, code.positions[index])
        for handler in code.handlers:
            joined.handlers.append(
                Handler(handler.start + start, handler.end + start, handler.target + start, handler.catch_type)
            )
    return joined
