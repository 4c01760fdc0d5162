"""Keep rules and restrictions, as roots and lost permissions."""

from __future__ import annotations

from typing import Final, final

from jarpress.facts import keep
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, Definition, FieldDef, Member, MethodDef
from jarpress.model.descriptors import ENUM
from jarpress.rules.config import Configuration, KeepKind, KeepRule, RestrictionKind, Rule
from jarpress.rules.matching import Conditional, Match, Matcher
from jarpress.rules.specs import ClassSpec
from jarpress.shake.enqueuer import Analysis, Enqueuer
from jarpress.shake.roots import Cause, descriptor_classes, pin

_RESTRICTED: Final = {
    RestrictionKind.INLINE: keep.INLINE,
    RestrictionKind.INLINE_CLASS: keep.INLINE_CLASS | keep.UNBOX,
    RestrictionKind.PROPAGATE_VALUE: keep.PROPAGATE_VALUE,
    RestrictionKind.MERGE: keep.MERGE,
    RestrictionKind.MERGE_VERTICALLY: keep.MERGE_VERTICALLY,
    RestrictionKind.MERGE_HORIZONTALLY: keep.MERGE_HORIZONTALLY,
    RestrictionKind.CHANGE_ACCESS: keep.CHANGE_ACCESS,
    RestrictionKind.CHANGE_SIGNATURE: keep.CHANGE_SIGNATURE,
}


@final
class KeepRules(Analysis):
    """`seeds` has everything that a rule matched.

    A library's own rules describe its reflection. If the shake `follows_reflection`, they imply no other user.
    """

    def __init__(self, enqueuer: Enqueuer, config: Configuration, matcher: Matcher, follows_reflection: bool) -> None:
        super().__init__("keep rules", enqueuer)
        self.seeds: dict[Definition, None] = {}
        self._matcher = matcher
        self._follows_reflection = follows_reflection
        self._full_mode = config.full_mode
        self._waiting: list[tuple[KeepRule, Conditional]] = []
        self._filled_by_name: dict[ClassDef, Cause] = {}
        for rule in config.keep_rules:
            if rule.condition is None:
                self._apply(rule, rule.spec)
            else:
                self._waiting += [(rule, conditional) for conditional in matcher.conditional(rule)]
        for restriction in config.restrictions:
            reason = reason_of(restriction)
            for match in matcher.matches(restriction.spec):
                restricted: list[Definition] = [match.cls, *match.members]
                for definition in restricted:
                    keep.forbid(definition, _RESTRICTED[restriction.kind], reason)

    def fixpoint(self) -> None:
        live = self.enqueuer.live
        waiting, self._waiting = self._waiting, []
        for rule, conditional in waiting:
            if conditional.cls in live and all(
                any(member in live for member in some) for some in conditional.alternatives
            ):
                self._apply(rule, conditional.consequent)
            else:
                self._waiting.append((rule, conditional))
        for cls in [cls for cls in self._filled_by_name if cls in live]:
            self.enqueuer.keep_instantiated_with_class(cls, self._filled_by_name.pop(cls))

    def _apply(self, rule: KeepRule, spec: ClassSpec) -> None:
        cause = Cause(reason_of(rule))
        cause.exposes = not (rule.is_bundled and self._follows_reflection)
        for match in matches_of(self._matcher, rule, spec):
            if rule.kind is not KeepKind.KEEP_CLASS_MEMBERS:
                self._keep_class(rule, match.cls, cause)
            for member in match.members:
                self._keep_member(rule, match.cls, member, cause)

    def _keep_class(self, rule: KeepRule, cls: ClassDef, cause: Cause) -> None:
        self.seeds[cls] = None
        keep.forbid(cls, _forbidden_by(rule), cause.text)
        if not rule.allow_shrinking:
            self._root(cls, cause)
            self.enqueuer.keep_instantiated(cls, cause)
            constructor = cls.method("<init>()V")
            if constructor is not None and not self._full_mode:
                self._keep_member(rule, cls, constructor, cause)

    def _keep_member(self, rule: KeepRule, cls: ClassDef, member: Member, cause: Cause) -> None:
        self.seeds[member] = None
        changes = _forbidden_by(rule)
        if _is_enum_boilerplate(member):
            # Only the enum's Class leads to these, and an enum whose Class is reachable is not unboxed.
            keep.forbid(member, changes, cause.text)
        else:
            if isinstance(member, FieldDef) and not member.is_static() and _is_for_updaters(rule):
                # An updater needs the Class too, and a class whose Class is reachable is not merged.
                changes &= ~keep.MERGE_HORIZONTALLY
            pin(self.program, member, changes, cause.text)
            keep.forbid(cls, changes & (keep.DISSOLVE | keep.DROP_ATTRIBUTES), cause.text)
        if rule.include_code:
            keep.forbid(member, keep.EDIT_CODE | keep.INLINE | keep.CHANGE_SIGNATURE, cause.text)
        if rule.include_descriptor_classes:
            for described in descriptor_classes(self.program, member):
                keep.forbid(described, changes & ~keep.REMOVE, cause.text)
        if rule.allow_shrinking:
            return
        self.enqueuer.roots.with_class.setdefault(cls, {}).setdefault(member, cause)
        self.enqueuer.roots.declared_only.discard(member)
        if cls in self.enqueuer.live:
            self.enqueuer.use(member, cause)
        if isinstance(member, FieldDef) and not (member.is_static() or self._full_mode or _is_for_updaters(rule)):
            self._filled_by_name.setdefault(cls, cause)  # as a JSON library does, without a constructor

    def _root(self, definition: Definition, cause: Cause) -> None:
        self.enqueuer.roots.live.setdefault(definition, cause)
        self.enqueuer.use(definition, cause)


def reason_of(rule: Rule) -> str:
    return f"of the rule at {rule.location}: {rule.text}"


def matches_of(matcher: Matcher, rule: KeepRule, spec: ClassSpec) -> list[Match]:
    """`spec` is the rule's own or, for `-if`, an instance of it."""
    only_members = rule.kind is KeepKind.KEEP_CLASS_MEMBERS
    needs_all = rule.kind is KeepKind.KEEP_CLASSES_WITH_MEMBERS
    return matcher.matches(spec, all_members_required=needs_all, any_member_required=only_members)


def _forbidden_by(rule: KeepRule) -> int:
    if rule.allow_shrinking and rule.allow_obfuscation and rule.allow_optimization:
        return 0 if rule.allow_annotation_removal or rule.include_code else keep.DROP_ATTRIBUTES | keep.DISSOLVE
    changes = keep.OPTIMIZE | keep.ASSUME_SUBTYPES_KNOWN
    if not rule.allow_shrinking:
        changes |= keep.REMOVE
    if not rule.allow_obfuscation:
        changes |= keep.RENAME if rule.allow_repackage else keep.NAME
    if not rule.allow_access_modification:
        changes |= keep.CHANGE_ACCESS
    return changes if rule.allow_annotation_removal else changes | keep.DROP_ATTRIBUTES


def _is_for_updaters(rule: KeepRule) -> bool:
    """A rule for volatile fields alone serves atomic access to objects that exist already."""
    return all(spec.modifiers.required & acc.VOLATILE for spec in rule.spec.members if spec.matches_fields)


def _is_enum_boilerplate(member: Member) -> bool:
    name = member.owner.name
    keys = (f"values()[L{name};", f"valueOf(Ljava/lang/String;)L{name};")
    return isinstance(member, MethodDef) and member.owner.super_name == ENUM and member.key in keys
