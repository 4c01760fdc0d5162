"""The part of the first shake that keeps what reflection can reach, as the value-flow analysis finds it."""

from __future__ import annotations

from typing import Final, final

from jarpress.facts import keep
from jarpress.flow import values as v
from jarpress.flow.calls import Call, Client
from jarpress.flow.cells import Cell
from jarpress.flow.program_flow import ProgramFlow
from jarpress.flow.texts import Text
from jarpress.jdk.reflection import LOOKUPS, Effect, Row, checks_caller_access, row_of
from jarpress.model import access as acc
from jarpress.model.code import Code
from jarpress.model.definitions import ClassDef, Definition, Member, MethodDef
from jarpress.reflection.keeper import Keeper
from jarpress.reflection.loads import Loads
from jarpress.reflection.mentions import Mentions
from jarpress.reflection.models import Models
from jarpress.reflection.resources import Resources
from jarpress.reflection.scope import ProgramScope
from jarpress.reflection.sites import Sites
from jarpress.shake.attribute_policy import AttributePolicy
from jarpress.shake.enqueuer import Analysis, Enqueuer
from jarpress.shake.graphs import Graphs
from jarpress.ssa.ir import Graph

_DEPENDENT: Final = (*LOOKUPS, Effect.CAST, Effect.CONSTRUCT, Effect.INVOKE, Effect.READ, Effect.SERVICE)


@final
class Reflection(Analysis):
    """`overlooked` has the offsets of lookups that are going to be dropped."""

    def __init__(self, enqueuer: Enqueuer, resources: Resources, scope: ProgramScope, policy: AttributePolicy) -> None:
        super().__init__("reflection", enqueuer)
        policy.knows_inspected = scope.widens
        policy.knows_readers = (
            scope.widens and scope.runs_alone and not (scope.has_rules or self.program.has_unseen_code)
        )
        self.access_checked_callers: dict[ClassDef, None] = {}
        self.overlooked: dict[MethodDef, list[int]] = {}
        self.keeper = Keeper(enqueuer, resources)
        self.graphs = Graphs(enqueuer)
        self._scope = scope
        self._resources = resources
        self._client = _FlowClient(self)
        self._flow = ProgramFlow(self.program, self._client, scope.widens, not scope.runs_alone, self._on_cast)
        self.sites = Sites(enqueuer, self._flow, self.keeper, scope, policy)
        self.unresolved = self.sites.unresolved
        self.mentions = Mentions(self.program, scope, self._flow.solver.texts)
        self.loads = Loads(self.sites, self.mentions)
        self.models = Models(self.sites, self.loads, self.mentions, resources)
        self._added: set[MethodDef] = set()
        self._variants_seen = 0
        self._dispatches_seen = 0
        self._exposures_seen = 0
        self._other_jars_use_pool = scope.widens and not scope.runs_alone
        self._member_filter = self.sites.values.new_filter("", v.MEMBER_KINDS, True, True)

    def explain_library(self, package: str) -> None:
        """A plug-in keeps what the library in this package finds by reflection."""
        self._flow.variables.explained_packages.add(package)

    def bind_types(self, definition: Definition) -> None:
        """A host may use the types in the signature, and the results of a method, as a serializer or injector does."""
        self.models.unseen.bind_types(definition)

    def overlook(self, method: MethodDef, offsets: list[int]) -> None:
        is_revoked = any(offset not in offsets for offset in self.overlooked.get(method, []))
        self.overlooked[method] = offsets
        if is_revoked and method in self._added:
            self._flow.add_body(method)

    def library_called(self, target: MethodDef, caller: MethodDef) -> None:
        self.models.services.library_called(target, caller)
        self.models.streams.library_called(target, caller)
        self.models.lookups.library_fields.add(target.owner)
        if checks_caller_access(target):
            self.access_checked_callers[caller.owner] = None
        if caller in self._client.withheld:
            self._client.withheld.remove(caller)
            self._flow.add_body(caller)

    def class_live(self, cls: ClassDef) -> None:
        self.mentions.add_definition(cls)
        self.models.annotations.class_live(cls)
        self.models.services.class_live(cls)
        if self._resources.is_named_after(cls.name):
            keep.forbid(cls, keep.NAME | keep.DISSOLVE, "a resource is named after it")

    def instantiated(self, cls: ClassDef) -> None:
        self._flow.add_instances(cls)
        self.models.shown_names.instantiated(cls)
        self.models.streams.instantiated(cls)

    def member_live(self, member: Member) -> None:
        self.mentions.add_definition(member)
        if isinstance(member, MethodDef) and member.has(acc.NATIVE):
            self.sites.policy.knows_readers = False
            self._use_members_natively(member)
        if isinstance(member, MethodDef) and self._other_jars_use_pool:
            self._other_jars_use_pool = False  # one witness is enough
            self._use_members(member, self._flow.solver.pooled_members)

    def fixpoint(self) -> None:
        enqueuer, flow = self.enqueuer, self._flow
        for method in self.new_bodies():
            self._added.add(method)
            self.mentions.add_definition(method)
            self.models.frames.method_runs(method)
            flow.add_body(method)
        for variant in enqueuer.variants[self._variants_seen :]:
            methods = [self.graphs.copy_of(method) for method in variant.methods]
            flow.add_variant(variant, methods)
            for method in methods:
                self.mentions.add_definition(method)
        self._variants_seen = len(enqueuer.variants)
        for resolved, target in enqueuer.dispatches[self._dispatches_seen :]:
            flow.add_dispatch(resolved, target)
        for definition in enqueuer.exposed[self._exposures_seen :]:
            flow.expose(definition)
        self._dispatches_seen, self._exposures_seen = len(enqueuer.dispatches), len(enqueuer.exposed)
        self.loads.update_vouched()
        self._solve()
        while not enqueuer.has_work() and self.loads.widen_unbounded():
            self._solve()
        self.graphs.release()

    def finish(self, renames: bool) -> None:
        """Once the shake is over."""
        self._forbid_gathering()
        self.models.frames.finish()
        self.models.searched_traces.finish()
        self.models.identities.finish(renames)

    def release(self) -> None:
        """Frees the flow. Causes can no longer tell their routes."""
        self._flow.solver.release()

    def _solve(self) -> None:
        self._flow.solve()
        while self.mentions.update() or self.models.shown_names.update() or self._update_known_classes():
            self._flow.solve()

    def _update_known_classes(self) -> bool:
        """For trusted rules, the classes of all objects and `Class` objects so far. Tells whether any is new."""
        if self._scope.widens:
            return False
        known, kinds = self.models.lookups.known_classes, self.sites.values.of_kind
        before = known.bits
        self._flow.solver.add(known, kinds[v.OBJECT] | kinds[v.CLASS])
        return known.bits != before

    def _on_cast(self, unknown_objects: int, type_name: str) -> None:
        if unknown_objects & v.STREAMED:
            self.models.streams.expect(type_name)
        self.loads.on_cast(unknown_objects & ~v.STREAMED, type_name)

    def _use_members(self, witness: MethodDef, members: Cell) -> None:
        """Native code, or another jar, may invoke a `Method` that it is handed as any object."""
        self.models.members.expose(Call(witness, witness, [], self._flow.solver.nothing, None), members)

    def _use_members_natively(self, method: MethodDef) -> None:
        solver = self._flow.solver
        members = solver.new_sink(self._member_filter)
        for slot in self._flow.slots_of(method)[:-1]:
            solver.connect(slot, members)
        self._use_members(method, members)

    def _forbid_gathering(self) -> None:
        """Forbids repackaging that would change the result of a reflective access check."""
        found = self.enqueuer.roots.with_class if self.access_checked_callers else {}
        members = [member for members in found.values() for member in members if _needs_package(member)]
        guarded = dict.fromkeys([member.owner for member in members])
        packages = {cls.package() for cls in guarded}
        for caller in self.access_checked_callers:
            if packages - {caller.package()}:
                # Classes gather in the unnamed package, so a caller that is there already has to be avoided.
                for cls in [caller] if caller.package() else list(guarded):
                    keep.forbid(cls, keep.GATHER, "reflection checks access across packages")


@final
class _FlowClient(Client):
    """`withheld` are the methods whose reflection was left to a plug-in when their constraints were made."""

    def __init__(self, reflection: Reflection) -> None:
        self.withheld: set[MethodDef] = set()
        self._reflection = reflection
        self._rows: dict[MethodDef, Row | None] = {}

    def body_of(self, method: MethodDef) -> Code | None:
        return self._reflection.enqueuer.body_of(method)

    def graph_of(self, method: MethodDef) -> Graph | None:
        return self._reflection.graphs.of(method)

    def end_body(self) -> None:
        self._reflection.graphs.trim()

    def finds_by_name(self, target: MethodDef) -> bool:
        row = self._row(target)
        return row is not None and row.effect in _DEPENDENT

    def model(self, call: Call) -> bool:
        reflection, row = self._reflection, self._row(call.target)
        if call.node is not None and call.node.offset in reflection.overlooked.get(call.caller, []):
            return True
        if reflection.enqueuer.withholds_calls(call.caller):
            self.withheld.add(call.caller)
            if row is not None and (row.effect in LOOKUPS or row.effect is Effect.NAME):
                return True
        return reflection.models.add(call, row)

    def concatenates(self, text: Text, method: MethodDef) -> None:
        self._reflection.mentions.add_concatenation(text, method)

    def makes_internal_name(self, text: Text) -> None:
        self._reflection.mentions.add_internal_name(text)

    def _row(self, target: MethodDef) -> Row | None:
        if target not in self._rows:
            self._rows[target] = None if target.owner.is_foreign else row_of(target)
        return self._rows[target]


def _needs_package(member: Member) -> bool:
    return not member.is_private() and not (member.has(acc.PUBLIC) and member.owner.has(acc.PUBLIC))
