"""Sends each call into the JDK to the model of its row in the table of `jdk.reflection`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from jarpress.facts import keep
from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.flow.static_types import MIRROR_KINDS
from jarpress.flow.texts import Slot, Text
from jarpress.flow.values import Value
from jarpress.jdk.reflection import Effect, Row, hashes_argument
from jarpress.model.descriptors import CLASS, class_in_descriptor, descriptor_of
from jarpress.reflection.annotations import Annotations
from jarpress.reflection.classes import ClassQuestions
from jarpress.reflection.frames import Frames
from jarpress.reflection.identities import Identities
from jarpress.reflection.jdk_services import JdkServices
from jarpress.reflection.keeper import outer_name
from jarpress.reflection.loads import Loads
from jarpress.reflection.lookups import Lookups
from jarpress.reflection.members import MemberUses
from jarpress.reflection.mentions import Mentions
from jarpress.reflection.object_streams import ObjectStreams
from jarpress.reflection.package_attributes import PackageAttributes
from jarpress.reflection.resource_requests import ResourceRequests
from jarpress.reflection.resources import Resources
from jarpress.reflection.searched_traces import SearchedTraces
from jarpress.reflection.shown_names import ShownNames
from jarpress.reflection.sites import Sites, program_class
from jarpress.reflection.unseen_code import UnseenCode

_Model = Callable[[Call, Row], None]

# The general rule for library calls applies to these as well.
_PARTIAL: Final = (
    *(Effect.PLUGIN, Effect.LOG, Effect.STACK, Effect.BEAN, Effect.BEAN_OBJECT),
    *(Effect.CLASS_PATH, Effect.SERVICE, Effect.HANDLE_TYPE),
)
_COMPARING: Final = ("equals", "deepEquals", "compareTo", "sort", "binarySearch", "mismatch")
# A method of these packages that has no row only compares or converts with a `Class` that it is given.
_PLAIN_PACKAGES: Final = ("java/lang/", "java/util/", "java/io/", "java/nio/", "java/sql/", "java/security/", "sun/")


@final
class Models:
    """Holds the models of one run."""

    def __init__(self, sites: Sites, loads: Loads, mentions: Mentions, resources: Resources) -> None:
        self._sites = sites
        self._solver = sites.solver
        self.lookups = lookups = Lookups(sites, loads)
        self.members = members = MemberUses(sites, loads, lookups.library_fields.names)
        self.annotations = annotations = Annotations(sites, loads)
        self.frames = frames = Frames(sites)
        self.services = services = JdkServices(sites, loads, mentions, resources, lookups.known_classes)
        self.unseen = unseen = UnseenCode(sites, loads, lookups, annotations, mentions)
        self.shown_names = shown_names = ShownNames(sites, loads, annotations)
        self.identities = Identities(sites)
        self.searched_traces = SearchedTraces(sites)
        self.streams = ObjectStreams(sites, loads, unseen)
        self.class_watchers: list[Callable[[Call, Cell], None]] = []  # of each `Class` that a method with no row gets
        self.package_attributes = PackageAttributes(sites)
        self.resource_requests = ResourceRequests(sites)
        classes = ClassQuestions(sites, loads, mentions)
        groups: list[tuple[_Model, list[Effect]]] = [
            (self._add_same, [Effect.SAME, Effect.UNION]),
            (shown_names.add, [Effect.SHOW, Effect.MESSAGE, Effect.READ_MESSAGE, Effect.HASH]),
            (self._add_elements, [Effect.COPY_ELEMENTS, Effect.SET_ELEMENT, Effect.GET_ELEMENT, Effect.NEW_ARRAY]),
            (self._add_caller_lookup, [Effect.CALLER_LOOKUP]),
            (self._add_lookup, [Effect.FIELD, Effect.METHOD, Effect.CONSTRUCTOR]),
            (self._add_handle, [Effect.HANDLE]),
            (members.add_handle_member, [Effect.HANDLE_MEMBER]),
            (self.searched_traces.add, [Effect.SEARCH_TEXT]),
            (members.add_handle_type, [Effect.HANDLE_TYPE]),
            (loads.add, [Effect.LOAD]),
            (classes.add, list(classes.answers)),
            (self.package_attributes.add, [Effect.PACKAGE_ATTRIBUTE]),
            (classes.add_get_class, [Effect.GET_CLASS]),
            (classes.add_name, [Effect.NAME, Effect.PACKAGE_NAME]),
            (classes.add_type_test, [Effect.SUBTYPE_TEST, Effect.CAST]),
            (members.add_question, [Effect.DECLARING_CLASS, Effect.RESULT_TYPE, Effect.PARAMETER_TYPES]),
            (members.add_question, [Effect.EXCEPTION_TYPES, Effect.ACCESSOR]),
            (members.add_name, [Effect.MEMBER_NAME]),
            (members.add_use, [Effect.INVOKE, Effect.CONSTRUCT, Effect.READ, Effect.WRITE]),
            (members.add_creation, [Effect.NEW_INSTANCE, Effect.ALLOCATE]),
            (annotations.add, [Effect.ANNOTATION, Effect.ANNOTATIONS, Effect.ANNOTATION_TYPE]),
            (annotations.add, [Effect.ANNOTATION_DEFAULT]),
            (frames.add, [Effect.ANY_CLASS, Effect.STACK, Effect.FRAME_CLASS, Effect.FRAME_METHOD, Effect.LOG]),
            (frames.add, [Effect.FRAME_FILE, Effect.FRAME_LINE, Effect.FRAME_TEXT]),
            (services.add, [Effect.RESOURCE, Effect.LOADER_RESOURCE, Effect.BUNDLE, Effect.SERVICE, Effect.PLUGIN]),
            (unseen.add_proxy, [Effect.PROXY]),
            (unseen.add_bean, [Effect.BEAN, Effect.BEAN_OBJECT]),
            (unseen.add_generator, [Effect.DEFINE, Effect.CLASS_PATH]),
        ]
        if sites.scope.widens:
            self.class_watchers.append(unseen.add_class_argument)
        self._models = {effect: model for model, effects in groups for effect in effects}

    def add(self, call: Call, row: Row | None) -> bool:
        """Tells whether the model says all there is to say about the call."""
        if row is None:
            self._add_arguments(call)
            self.streams.add_call(call)
            return False
        if call.target.name.startswith("getAnnotated") and row.effect is not Effect.SAME:
            # An annotated type is represented by its classes, so its annotations are read from where it stands.
            self.annotations.add(call, Row(Effect.ANNOTATIONS))
        if call.target.name.endswith("OwnerType"):
            self._models[Effect.ENCLOSING_CLASS](call, Row(Effect.ENCLOSING_CLASS))
        for operand in call.operands if call.target.name in _COMPARING else []:
            self._solver.connect(operand, self._solver.searched)
        self._add_effects(call, row)
        if row.effect is Effect.GET_CLASS and call.target.name == "getClass":
            self.identities.add(call)
        elif row.effect is Effect.PACKAGE and call.target.name == "getPackage":
            self.package_attributes.add_printing(call, row)
        elif row.effect is Effect.ANY_CLASS and call.target.name.endswith("Package"):
            self.package_attributes.add_lookup(call)
        if row.effect in _PARTIAL:
            return False
        if isinstance(call.result, Text) and row.effect not in (Effect.NAME, Effect.PACKAGE_NAME, Effect.MEMBER_NAME):
            self._solver.connect(self._solver.anything, call.result)
        elif row.effect is Effect.LOADER_RESOURCE:
            self._solver.offer_container(call.result, self._solver.new_container(False, call.caller))
        return True

    def _add_effects(self, call: Call, row: Row) -> None:
        if row.of_type:
            operands: list[Slot] = [self._sites.variables.family(descriptor_of(row.of_type))]
            self._models[row.effect](Call(call.caller, call.target, operands, call.result, call.node), row)
        elif row.effect is not Effect.NONE:
            self._models[row.effect](call, row)
            self.resource_requests.add(call, row)
        if row.also is not None:
            self._add_effects(call, row.also)

    def _add_arguments(self, call: Call) -> None:
        """A method without a row may use the members that it is given, and instantiate the classes."""
        target, sites = call.target, self._sites
        first = 0 if target.is_static() else 1
        if hashes_argument(target):
            self.shown_names.add_hashed(call, first)
        for position, descriptor in enumerate(target.proto.parameters):
            name = class_in_descriptor(descriptor) if "java/lang/" in descriptor else None
            is_plain = target.owner.is_foreign or target.owner.name.startswith(_PLAIN_PACKAGES)
            if name == CLASS and not is_plain:
                for watcher in self.class_watchers:
                    watcher(call, sites.cell(call, first + position))
            elif name == CLASS and target.owner.name.startswith("java/lang/invoke/") and sites.scope.widens:
                sites.apply(sites.cell(call, first + position), "method type", self._keep_nesting, self._solver.nothing)
            elif name in MIRROR_KINDS and v.CLASS not in MIRROR_KINDS[name or ""]:
                self.members.expose(call, sites.cell(call, first + position))

    def _add_same(self, call: Call, row: Row) -> None:
        sites, solver = self._sites, self._solver
        if call.target.owner.name not in MIRROR_KINDS:
            if call.target.name == "toArray":
                solver.link(solver.loaded(call.operands[row.subject]), sites.output_cell(call))
            else:
                solver.connect(call.operands[row.subject], call.result)
            if call.target.name.startswith("copyOf"):
                self._offer_any_length(call)
            if call.target.proto.parameters[-1:] == [f"L{CLASS};"]:  # a copy of an array, as another type
                sites.apply(sites.cell(call, len(call.operands) - 1), "array", self._array_of, call.result)
            return
        output = sites.output(call)
        for position in range(len(call.operands)) if row.effect is Effect.UNION else [row.subject]:
            solver.connect(call.operands[position], output)
            if row.effect is Effect.UNION:
                solver.connect(solver.loaded(call.operands[position]), output)
        if row.effect is Effect.UNION and isinstance(output, Cell) and sites.scope.widens:
            sites.apply(output, "method type", self._keep_nesting, solver.nothing)

    def _add_elements(self, call: Call, row: Row) -> None:
        sites, solver, subject = self._sites, self._solver, call.operands[row.subject]
        if row.effect is Effect.GET_ELEMENT:
            solver.connect(solver.loaded(subject), call.result)
        elif row.effect is Effect.SET_ELEMENT:
            solver.connect(call.operands[-1], solver.stored(subject))
        elif row.effect is Effect.NEW_ARRAY:
            container = solver.new_container(True, call.caller)
            if call.target.proto.parameters[-1] == "[I":
                solver.add_container(container.inbound, container)
            solver.offer_container(call.result, container)
            sites.apply(sites.cell(call, row.subject), "array", self._array_of, call.result)
        elif call.target.proto.parameters[-1].endswith("Function;"):
            solver.link(solver.loaded(subject), sites.output_cell(call))
        else:
            solver.link(solver.loaded(subject), solver.stored(call.operands[row.other]))
            solver.connect(call.operands[row.other], call.result)
            self._offer_any_length(call)

    def _offer_any_length(self, call: Call) -> None:
        """The result stands for its operand's array, but may be a copy that is longer or shorter."""
        resized = self._solver.new_container(True, call.caller)
        resized.texts = self._solver.texts.new()
        self._solver.offer_container(call.result, resized)

    def _array_of(self, value: Value) -> int:
        cls = program_class(value)
        return 0 if cls is None else self._sites.values.of_class(v.ARRAY, cls).bit

    def _keep_nesting(self, value: Value) -> int:
        """A method type prints simple names."""
        cls = program_class(value)
        if cls is not None and outer_name(cls) is not None:
            keep.forbid(cls, keep.DROP_ATTRIBUTES, "a method type may print its simple name")
        return 0

    def _add_caller_lookup(self, call: Call, row: Row) -> None:
        if call.node is None or any(str(user.operand).find(".lookupClass(") >= 0 for user in call.node.users):
            keep.forbid(call.caller, keep.INLINE, "it looks at the class that calls it")
            keep.forbid(call.caller.owner, keep.DISSOLVE, "it looks at the class that calls it")
        self._solver.offer(call.result, self._sites.flow.class_value(call.caller.owner.name))

    def _add_handle(self, call: Call, row: Row) -> None:
        self.members.expose(call, self._sites.cell(call, row.subject))

    def _add_lookup(self, call: Call, row: Row) -> None:
        if not row.is_handle:
            self.lookups.add(call, row, self._sites.output(call))
            return
        found = self._solver.new(None, call.caller)
        self.lookups.add(call, row, found)
        self.members.expose(call, found)
        self._solver.offer_container(call.result, self._solver.escaped)
        if call.target.name == "bind":
            self._solver.connect(call.operands[row.subject], self._solver.pool)
