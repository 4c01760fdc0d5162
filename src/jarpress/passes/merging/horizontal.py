"""Merges classes with the same superclass, and puts classes that only hold static members into others.

    class A { int f() { return 1; } }  class B { int f() { return 2; } }
    class A { int id; int f() { return id == 0 ? 1 : 2; } }

Legal when nothing can tell, as `policies` defines. Groups are chosen by the pool entries they share.
"""

from typing import Final, final

from jarpress.analysis.classes.startup import startup_classes
from jarpress.analysis.cost import CLASS_BYTES, METHOD_BYTES, body_bytes, initializer_bytes
from jarpress.facts import keep
from jarpress.facts.jdk_behaviour import UNTESTED_INTERFACES
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, FieldDef, MethodDef
from jarpress.model.descriptors import OBJECT
from jarpress.opt.context import Context
from jarpress.opt.merge_analyses import MergeAnalyses
from jarpress.passes.merging import policies
from jarpress.passes.merging.id_tests import IdTests, cost_of_tests
from jarpress.passes.merging.merger import Merger
from jarpress.passes.merging.siblings import fuse, new_class_id, overrides
from jarpress.program.resolution import lookup_method

_LARGEST_GROUP_BYTES: Final = 16000
_LARGEST_HOST_BYTES: Final = 60000
_MOST_DISPATCHED: Final = 12  # a longer switch would keep HotSpot from inlining the dispatcher
_MOST_IDLE_BYTES: Final = 48
_MOST_IDLE_BYTES_FOR_SPEED: Final = 24
_FIELD_BYTES: Final = {"Z": 1, "B": 1, "C": 2, "S": 2, "J": 8, "D": 8}
_WORD_BYTES: Final = 4
_GROUPS_TRIED: Final = 24
_DISPATCH_BYTES: Final = 14
_UNNOTICED_AT_STARTUP: Final = 1500
_MOST_DISPATCHES: Final = 10000  # about as long as it takes to load a class


@final
class _Group:
    """Classes that are to become one."""

    def __init__(self, analyses: MergeAnalyses, first: ClassDef) -> None:
        self.classes = [first]
        self.holders: list[ClassDef] = []
        self.entries = _entries(analyses, first)
        self.size = _size(first)
        self.fields = _field_counts(first)
        self.fewest_used_bytes = _used_bytes(analyses, first)
        # What the other classes add to the first.
        self.added_entries = 0
        self.added_initializer_bytes = 0

    def add(self, analyses: MergeAnalyses, cls: ClassDef) -> None:
        known = len(self.entries)
        self.entries.update(_entries(analyses, cls))
        self.added_entries += len(self.entries) - known + len(cls.fields) + len(cls.methods)
        self.added_initializer_bytes += initializer_bytes(cls)
        self.size += _size(cls)


def merge_horizontally(context: Context) -> None:
    analyses = MergeAnalyses(context)
    planner = _Planner(analyses)
    candidates: list[ClassDef] = []
    for cls in context.program.classes.values():
        objection = policies.first_objection(policies.HORIZONTAL, analyses, cls)
        if objection is None:
            candidates.append(cls)
        else:
            context.decisions.decline(cls, "merge with a sibling", objection)
    for cls in candidates:
        if cls in context.instantiated and not cls.is_interface():
            planner.place_sibling(cls)
    for cls in candidates:
        if _is_holder(analyses, cls):
            planner.place_holder(cls)
    planner.carry_out()


@final
class _Planner:
    """Assigns classes to groups, and then merges each group."""

    def __init__(self, analyses: MergeAnalyses) -> None:
        self.analyses = analyses
        self.merger = Merger(analyses)
        self.counts = counts = analyses.context.settings.counts
        if counts is None:
            self.startup = startup_classes(analyses.facts)
        else:
            self.startup = {cls for cls in analyses.program.classes.values() if counts.is_in_startup(cls)}
        self.most_idle_bytes = _MOST_IDLE_BYTES_FOR_SPEED if analyses.context.settings.for_speed else _MOST_IDLE_BYTES
        self.untested_defaults = _untested_defaults(analyses)
        self.kin: dict[str, list[_Group]] = {}
        self.group_of: dict[ClassDef, _Group] = {}
        self.holder_groups: list[_Group] = []

    def place_sibling(self, cls: ClassDef) -> None:
        groups = self.kin.setdefault(self._kind(cls), [])
        dispatched = [method for method in cls.methods if overrides(self.merger, method)]
        counts = self.counts
        if counts is not None and sum([counts.runs(method.origin) for method in dispatched]) > _MOST_DISPATCHES:
            self.analyses.context.decisions.decline(cls, "merge with a sibling", "speed: its overrides run too often")
            return
        cost = _DISPATCH_BYTES * len(dispatched) + cost_of_tests(self.analyses.tests_of(cls))
        group = self._join(cls, groups[-_GROUPS_TRIED:], cost)
        if group is None:
            groups.append(self._group(cls))
        else:
            group.classes.append(cls)
            group.fields = _union(group.fields, _field_counts(cls))
            group.fewest_used_bytes = min(group.fewest_used_bytes, _used_bytes(self.analyses, cls))

    def place_holder(self, cls: ClassDef) -> None:
        if cls in self.group_of:
            return  # it is a host already
        users = [user for user in self.analyses.uses.users.get(cls.name, {}) if user is not cls]
        hosts = [self._group(user) for user in users[:_GROUPS_TRIED] if not user.is_interface()]
        group = self._join(cls, list(dict.fromkeys(hosts + self.holder_groups[-_GROUPS_TRIED:])), 0)
        if group is not None:
            group.holders.append(cls)
        elif not cls.is_interface():
            self.holder_groups.append(self._group(cls))

    def _group(self, cls: ClassDef) -> _Group:
        if cls not in self.group_of:
            self.group_of[cls] = _Group(self.analyses, cls)
        return self.group_of[cls]

    def _kind(self, cls: ClassDef) -> str:
        """What the classes of a group must agree on."""
        program, uses = self.analyses.program, self.analyses.uses
        parts = [cls.super_name or "", str(cls.version)]
        if not keep.may(cls, keep.CHANGE_INTERFACES):
            parts += ["(", cls.signature or "", *cls.interfaces, ")"]
        for name, ancestor in sorted(program.ancestry(cls).types.items()):
            is_seen = name in uses.tested or name in uses.literals or name in uses.made_as_array
            is_seen = is_seen or (program.has_unseen_code and ancestor.is_library)
            is_active = ancestor.permitted_subclasses is not None or any(method.code for method in ancestor.methods)
            is_open = not keep.may(ancestor, keep.MERGE | keep.ASSUME_SUBTYPES_KNOWN | keep.DROP_ATTRIBUTES)
            if ancestor.is_interface() and (is_seen or is_active or is_open):
                parts += [name] if is_seen or name not in UNTESTED_INTERFACES else []
                # A dispatcher could not call a default method for the classes that do not override it.
                defaults = [m.key for m in ancestor.methods if m.is_virtual() and not m.has(acc.ABSTRACT)]
                parts += [key for key in defaults if _declarer(self.analyses, cls, key) is cls]
        # A sibling may inherit one of these without agreeing on the interface, and must not have it overridden.
        parts += sorted([method.key for method in cls.methods if method.key in self.untested_defaults])
        if any(method.owner.is_interface() for method in self.analyses.facts.dispatch.initializers(cls)):
            parts += cls.interfaces  # they are initialized in this order
        return " ".join(parts)

    def _join(self, cls: ClassDef, groups: list[_Group], cost: int) -> _Group | None:
        analyses = self.analyses
        entries = _entries(analyses, cls)
        savings = {group: sum([size for key, size in entries.items() if key in group.entries]) for group in groups}
        for group in groups if cls in analyses.context.instantiated else []:
            savings[group] -= cost_of_tests(analyses.tests_of(group.classes[0])) if len(group.classes) == 1 else 0
        objection = "kinship: no class that is free to merge has the same supertypes"
        for group in sorted(groups, key=savings.__getitem__)[::-1]:
            saving = CLASS_BYTES + savings[group] - cost
            found = self._objection(cls, group) if saving > 0 else "cost: class ids take more than the merge saves"
            if found is None and self.merger.admit(cls, group.classes[0], f"it saves about {saving} bytes"):
                group.add(analyses, cls)
                self.group_of[cls] = group
                return group
            objection = found or objection
        analyses.context.decisions.decline(cls, "merge with a sibling", objection)
        return None

    def _objection(self, cls: ClassDef, group: _Group) -> str | None:
        analyses, target = self.analyses, group.classes[0]
        is_sibling, renames = cls in analyses.context.instantiated, analyses.context.settings.naming.renames
        if group.size + _size(cls) > (_LARGEST_GROUP_BYTES if is_sibling else _LARGEST_HOST_BYTES):
            return "size: the merged class would be too large"
        if is_sibling and len(group.classes) >= _MOST_DISPATCHED:
            return "size: the group is full"
        limit = policies.objection_of_limits(analyses, cls, target, group.added_entries, group.added_initializer_bytes)
        if limit is not None:
            return f"pool size: {limit}"
        used_bytes = min(group.fewest_used_bytes, _used_bytes(analyses, cls))
        if is_sibling and _object_bytes(_union(group.fields, _field_counts(cls))) > used_bytes + self.most_idle_bytes:
            return "object size: objects would carry too many unused fields"
        is_tested = analyses.tests_of(cls) is not None or analyses.tests_of(target) is not None
        if is_sibling and is_tested and not target.has(acc.PUBLIC):
            return "package access: a test of the class id needs a public class"
        if (cls in self.startup) != any(holder in self.startup for holder in group.classes + group.holders):
            idle = group.size if cls in self.startup else _size(cls)
            if idle > _UNNOTICED_AT_STARTUP or self.counts is not None:
                return "start-up: it would load code that it does not need"
        moved = [member for member in cls.members() if member.is_static() or isinstance(member, FieldDef)]
        keeps_names = not (renames and all(analyses.may_rename(member) for member in moved if member.name[0] != "<"))
        problem = None if is_sibling else _objection_of_host(analyses, cls, group)
        for other in group.classes + group.holders:
            if other is target or keeps_names:
                problem = problem or policies.first_objection_to_pair(policies.HORIZONTAL_PAIR, analyses, cls, other)
            if keeps_names:
                problem = problem or policies.first_objection_to_pair(policies.HORIZONTAL_PAIR, analyses, other, cls)
        return problem

    def carry_out(self) -> None:
        groups = [group for group in dict.fromkeys(self.group_of.values()) if group.holders or len(group.classes) > 1]
        if not groups:
            return
        self.merger.begin()
        class_ids = self._rewrite_tests([group for group in groups if len(group.classes) > 1])
        for group in groups:
            if len(group.classes) > 1:
                fuse(self.merger, group.classes, class_ids.get(group))
                idle_bytes = _object_bytes(group.fields) - group.fewest_used_bytes
                self.analyses.context.idle_bytes[group.classes[0]] = idle_bytes
            for holder in group.holders:
                for member in holder.members():
                    self.merger.move(member, group.classes[0])
        self.merger.finish()

    def _rewrite_tests(self, groups: list[_Group]) -> dict[_Group, FieldDef]:
        """Returns the class ids that the tests read. This precedes fusing, which would take two methods for equal if
        they differed only in the class that they test for."""
        context = self.analyses.context
        id_tests = IdTests(context)
        class_ids: dict[_Group, FieldDef] = {}
        testers: dict[MethodDef, None] = {}
        for group in groups:
            tested = [tests for tests in map(self.analyses.tests_of, group.classes) if tests is not None]
            if tested:
                class_ids[group] = new_class_id(context, group.classes[0])
                id_tests.add(group.classes, class_ids[group])
            for tests in tested:
                testers.update(tests.methods)
        for method in testers:
            id_tests.rewrite(method)
        return class_ids


def _objection_of_host(analyses: MergeAnalyses, holder: ClassDef, group: _Group) -> str | None:
    host = group.classes[0]
    objection = policies.first_objection(policies.HOST, analyses, host)
    if objection is not None:
        return objection
    users = [user for user in analyses.uses.users.get(holder.name, {}) if user is not holder]
    is_only_user = users == [host] and holder.initializer() is None and not _is_reentered(analyses, holder)
    is_ready = is_only_user and not analyses.facts.early_objects.may_exist(host)
    if not is_ready and not analyses.initializers.are_movable(host):
        return f"initializer order: using it would initialize {host.describe()}"
    return None


def _is_reentered(analyses: MergeAnalyses, holder: ClassDef) -> bool:
    """Whether another thread could run it, through a lambda, while its user is being initialized."""
    return any(member in analyses.facts.handles.members for member in holder.members())


def _untested_defaults(analyses: MergeAnalyses) -> set[str]:
    interfaces = [cls for cls in map(analyses.program.find, UNTESTED_INTERFACES) if cls is not None]
    return {m.key for cls in interfaces for m in cls.methods if m.is_virtual() and not m.has(acc.ABSTRACT)}


def _declarer(analyses: MergeAnalyses, cls: ClassDef, key: str) -> ClassDef | None:
    method: MethodDef | None = lookup_method(analyses.program, cls, key)
    return None if method is None else method.owner


def _is_holder(analyses: MergeAnalyses, cls: ClassDef) -> bool:
    is_plain = cls.super_name == OBJECT and not cls.interfaces and cls not in analyses.context.instantiated
    return is_plain and all(member.is_static() for member in cls.members())


def _entries(analyses: MergeAnalyses, cls: ClassDef) -> dict[str, int]:
    pools = analyses.pools
    found = {member.descriptor: pools.descriptor_bytes(member.descriptor) for member in cls.members()}
    for method in cls.methods:
        found.update(pools.of_method(method))
    return found


def _size(cls: ClassDef) -> int:
    return sum([METHOD_BYTES + (0 if method.code is None else body_bytes(method.code)) for method in cls.methods])


def _field_counts(cls: ClassDef) -> dict[str, int]:
    counts: dict[str, int] = {}
    for field in cls.fields:
        if not field.is_static():
            key = f"{field.access & ~acc.SYNTHETIC} {field.descriptor}"
            counts[key] = counts.get(key, 0) + 1
    return counts


def _used_bytes(analyses: MergeAnalyses, cls: ClassDef) -> int:
    """The least that an object uses of the fields that its class declares."""
    return _object_bytes(_field_counts(cls)) - analyses.context.idle_bytes.get(cls, 0)


def _object_bytes(counts: dict[str, int]) -> int:
    return sum([count * _FIELD_BYTES.get(key.partition(" ")[2], _WORD_BYTES) for key, count in counts.items()])


def _union(first: dict[str, int], second: dict[str, int]) -> dict[str, int]:
    return {key: max(first.get(key, 0), second.get(key, 0)) for key in first | second}
