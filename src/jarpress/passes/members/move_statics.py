"""Moves a static method into the one class that calls it, if that class's pool suits it better.

    class Util { static void log() {...} }  class App { ... Util.log() ... }      class App { static void log() {...} }

Legal when calling it initializes nothing that could be noticed, and its code means the same there.
"""

from jarpress.analysis.cost import MEMBER_REF_BYTES
from jarpress.facts import keep
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.opt.context import Context
from jarpress.opt.merge_analyses import MergeAnalyses
from jarpress.opt.rewrite import Rewrite, apply_rewrite


def move_statics(context: Context) -> None:
    analyses = MergeAnalyses(context)
    rewrite = Rewrite()
    pinned: set[MethodDef] = set()  # a method has moved to their class for their sake
    for method in context.program.methods():
        host = None if method in pinned else _only_user(analyses, method)
        if host is None or analyses.mobility.obstacle(method, host) is not None:
            continue
        callers = analyses.facts.usage.sites[method]
        pools = analyses.pools
        entries = pools.of_method(method) | {method.descriptor: pools.descriptor_bytes(method.descriptor)}
        saving = pools.exclusive(method.owner, entries) - pools.growth(host, entries)
        if saving <= MEMBER_REF_BYTES // 2 or any(caller in rewrite.owners for caller in callers):
            continue
        if context.decisions.allow(method, f"move to {host.describe()}", f"it saves about {saving} bytes"):
            rewrite.owners[method] = host
            rewrite.names[method] = context.fresh_name(method.origin.name)
            pools.add(host, entries)
            pinned.update(callers)
    if rewrite.owners:
        apply_rewrite(context.program, rewrite)


def _only_user(analyses: MergeAnalyses, method: MethodDef) -> ClassDef | None:
    usage, changes = analyses.facts.usage, keep.INLINE | keep.EDIT_CODE | keep.REMOVE
    if not method.is_static() or method.has(acc.SYNCHRONIZED | acc.NATIVE) or method.is_class_initializer():
        return None
    if not (keep.may(method, changes) and analyses.may_rename(method)):
        return None
    if not analyses.facts.handles.knows_all_uses(method):
        return None
    hosts = list({caller.owner: None for caller in usage.sites.get(method, {}) if caller is not method})
    if len(hosts) != 1 or hosts[0] is method.owner or hosts[0].is_interface():
        return None
    is_open = keep.may(hosts[0], keep.MERGE_HORIZONTALLY | keep.EDIT_CODE)
    is_open = is_open and not analyses.facts.early_objects.may_exist(hosts[0])
    is_open = is_open and not analyses.facts.must_initialize(method.owner, hosts[0])
    return hosts[0] if is_open and analyses.facts.initializes_quietly(method.owner, hosts[0]) else None
