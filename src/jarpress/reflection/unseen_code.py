"""What code that is not analysed can observe: proxies, generated classes, JavaBeans, and the jars of `--lib`."""

from __future__ import annotations

from functools import partial
from typing import Final, final

from jarpress.facts import keep
from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import ANY_LENGTH, Cell
from jarpress.flow.static_types import is_collection
from jarpress.flow.texts import WILDCARD
from jarpress.flow.values import Value
from jarpress.jdk.reflection import Effect, Row
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, Definition, Member, MethodDef
from jarpress.model.signatures import classes_in_signature
from jarpress.reflection.annotations import Annotations
from jarpress.reflection.loads import Loads
from jarpress.reflection.local_uses import can_link_to_program
from jarpress.reflection.lookups import Lookups, Query
from jarpress.reflection.mentions import Mentions
from jarpress.reflection.sites import Sites, program_class
from jarpress.shake.roots import Cause
from jarpress.support.diagnostics import short_path

_PUBLIC_METHODS: Final = Row(Effect.METHOD, only_public=True)
_FOREIGN: Final = Cause("a library that is not in the inputs can inspect it")


@final
class UnseenCode:
    """Keeps what such code could use, and tells the flow that it may."""

    def __init__(
        self, sites: Sites, loads: Loads, lookups: Lookups, annotations: Annotations, mentions: Mentions
    ) -> None:
        self._sites = sites
        self._solver = sites.solver
        self._keeper = sites.keeper
        self._loads = loads
        self._lookups = lookups
        self._annotations = annotations
        self._mentions = mentions
        self._generators: set[str] = set()  # the jars that define classes
        self._has_host = False
        self._jars_with_plugins: set[str] = set()
        self._inspected: set[ClassDef] = set()
        self._beans: set[tuple[ClassDef, Cell]] = set()
        if sites.scope.widens:
            sites.apply(sites.variables.foreign, "foreign", self._hand_to_library, self._solver.nothing)

    def add_proxy(self, call: Call, row: Row) -> None:
        sites = self._sites
        interfaces = sites.variables.concrete(sites.cell(call, row.subject), call.caller)
        cause = sites.cause(call, "is proxied")
        cause.exposes = call.target.name != "newProxyInstance"
        sites.apply(interfaces, f"proxy {cause.exposes}", partial(self._proxy, call, cause), call.result)
        self._solver.add(sites.variables.proxies.methods, v.LIBRARY)
        self._solver.watch(interfaces, partial(self._proxy_collections, call))
        if not sites.scope.widens:
            self._solver.watch(interfaces, partial(self._guess_proxied, call, interfaces))

    def add_bean(self, call: Call, row: Row) -> None:
        sites = self._sites
        sites.policy.knows_readers = False
        is_deep = row.effect is Effect.BEAN_OBJECT
        beans = sites.variables.new_sink() if is_deep else sites.variables.concrete(self._solver.nothing, call.caller)
        onward = beans if is_deep else self._solver.nothing
        for position in [row.subject] + [row.other] * int(row.other >= 0):
            self._solver.connect(call.operands[position], beans)
        self._solver.watch(beans, partial(self._introspect, call, onward))

    def add_generator(self, call: Call, row: Row) -> None:
        sites = self._sites
        self._solver.offer(call.result, v.LIBRARY)
        if not sites.scope.widens_at(call.caller):
            return
        sites.policy.knows_readers = False
        jar = sites.scope.jar_of(call.caller.owner)
        if row.effect is Effect.DEFINE:
            cause = self._sites.cause(call, "may be used by a class that is defined")
            sites.note_guess(cause, "defines classes, which may use any class that it names")
            if jar not in self._generators:
                self._generators.add(jar)
                self._mentions.subscribe_generator(jar, partial(self._keeper.keep_linkable, cause))
        elif can_link_to_program(call):
            cause = self._sites.cause(call, "may be used by classes from elsewhere, loaded")
            sites.note_guess(cause, f"loads more jars, which may use the API of the application and {short_path(jar)}")
            for cls in [] if jar in self._jars_with_plugins else self._loads.candidates(jar):
                for definition in self._keeper.keep_api(cause, cls) if cls.has(acc.PUBLIC) else []:
                    sites.flow.expose(definition)
            self._jars_with_plugins.add(jar)

    def add_class_argument(self, call: Call, classes: Cell) -> None:
        """The JDK is given a `Class` for a purpose that has no row, and so may instantiate or name it."""
        action = partial(self._keep_plugin, self._sites.cause(call, "is given to the JDK"))
        self._sites.apply(classes, "given to the JDK", action, self._solver.nothing)

    def bind_types(self, definition: Definition) -> None:
        """Hands the types in a signature to the host. This holds even if the rules are trusted."""
        sites, foreign = self._sites, self._sites.variables.foreign
        if not (sites.scope.widens or self._has_host):
            sites.apply(foreign, "foreign", self._hand_to_library, self._solver.nothing)
        self._has_host = True
        cause = Cause("is bound by the host, as a part of the signature of", definition)
        signature = definition.signature or (definition.descriptor if isinstance(definition, Member) else "")
        names = classes_in_signature(signature)
        if isinstance(definition, ClassDef):  # only the type arguments
            names = [name for name in names if name not in definition.supertype_names()]
        self._annotations.read_all(cause, definition)
        self._solver.offer(foreign, sites.class_bits(cause, names))
        if isinstance(definition, MethodDef):
            sites.variables.hand_to_library(sites.flow.slots_of(definition)[-1])

    def _keep_plugin(self, cause: Cause, value: Value) -> int:
        cls = program_class(value)
        if cls is not None and cls.has(acc.PUBLIC):
            self._keeper.keep_plugin(cause, cls)
        elif cls is not None:
            self._keeper.keep_name(cause, cls)
        return 0

    def _proxy(self, call: Call, cause: Cause, value: Value) -> int:
        sites, proxies, cls = self._sites, self._sites.variables.proxies, value.cls
        if value.kind == v.UNKNOWN_CLASS:
            self._loads.widen(value, f"{call.caller.describe()} makes a proxy of it")
        if value.kind != v.MARKER and (cls is None or value.kind != v.CLASS or not cls.is_interface()):
            return 0
        interfaces = [] if cls is None else list(sites.program.ancestry(cls).types.values())
        if cls is None or any(parent.is_library and parent.is_interface() for parent in interfaces):
            # Calls of a library's interface use the pool.
            self._solver.link(self._solver.anything, proxies.arguments.inbound)
            self._solver.link(proxies.results, self._solver.pool)
        if cls is None or cls.is_library:
            return 0
        self._keeper.keep_proxied(cause, cls)
        for interface in [parent for parent in interfaces if not parent.is_library]:
            methods = [method for method in interface.methods if method.is_virtual()]
            if methods:
                self._solver.add(proxies.methods, sites.values.of_members(v.METHODS, [*methods]).bit)
            for method in methods:
                sites.flow.implement(method, proxies.arguments.inbound, proxies.results)
        container = sites.variables.container_of(cls)
        if container is not None:
            self._solver.escape(container)
        self._solver.link(sites.variables.exact(cls), proxies.instances)
        return sites.variables.exact(cls).bits

    def _proxy_collections(self, call: Call, bits: int) -> None:
        """A proxy of a collection or a function is a container whose contents come from the handler."""
        proxies = self._sites.variables.proxies
        for value in self._sites.values.listed(bits):
            types = {} if value.cls is None else self._sites.program.ancestry(value.cls).types
            if value.cls is None or any(is_collection(ancestor) for ancestor in types.values()):
                self._solver.offer_container(call.result, proxies.container)
                return

    def _guess_proxied(self, call: Call, interfaces: Cell, bits: int) -> None:
        if bits & v.VAGUE:
            self._sites.note_unresolved(call, Effect.PROXY)
            self._solver.add(interfaces, self._loads.guess(call, interfaces))

    def _introspect(self, call: Call, onward: Cell, bits: int) -> None:
        sites, cause = self._sites, self._sites.cause(call, "is introspected")
        for value in sites.values.listed(bits):
            cls = program_class(value)
            if value.is_marker(v.VAGUE):
                sites.note_unresolved(call, Effect.BEAN)
            elif value.kind >= v.UNKNOWN_CLASS:
                self._loads.widen(value, f"{call.caller.describe()} introspects it")
            elif cls is not None and (cls, onward) not in self._beans:
                self._beans.add((cls, onward))
                self._keep_bean(cause, cls, onward)

    def _keep_bean(self, cause: Cause, cls: ClassDef, onward: Cell) -> None:
        """Descriptors hand its methods and their types back to the program."""
        sites, solver = self._sites, self._solver
        self._keeper.keep_plugin(cause, cls)
        methods = self._lookups.find(Query(_PUBLIC_METHODS, ANY_LENGTH, frozenset(), (WILDCARD,)), cause, [cls])
        solver.offer(solver.pool, methods)
        for method in [member for value in sites.values.listed(methods) for member in value.members]:
            if not isinstance(method, MethodDef) or method.owner.is_library:
                continue
            self._keeper.keep_member(cause, method.owner, method)
            self._annotations.read_all(cause, method)
            sites.flow.expose(method)
            solver.offer(solver.pool, sites.class_bits(cause, method.proto.classes))
            result = sites.flow.slots_of(method)[-1]
            solver.connect(result, onward)

    def _hand_to_library(self, value: Value) -> int:
        """It may do what a serializer or an injector does: use every member, and go on to all that those lead to."""
        if value.kind >= v.UNKNOWN_CLASS:
            self._loads.widen(value, "it is handed to a library that is not in the inputs")
        for cls in [] if value.cls is None else list(self._sites.program.ancestry(value.cls).types.values()):
            if not cls.is_library and cls not in self._inspected:
                self._inspected.add(cls)
                self._inspect(cls)
        return 0

    def _inspect(self, cls: ClassDef) -> None:
        sites, variables = self._sites, self._sites.variables
        sites.enqueuer.keep_whole(cls, _FOREIGN)
        keep.forbid(cls, keep.ADD_FIELDS, _FOREIGN.as_reason())
        self._keeper.keep_simple_name(_FOREIGN, cls)
        self._annotations.read_all(_FOREIGN, cls)
        names = classes_in_signature(cls.signature or "")
        for member in cls.members():
            self._annotations.read_all(_FOREIGN, member)
            is_method = isinstance(member, MethodDef)
            if not member.has(acc.SYNTHETIC) and not (member.is_static() and not member.has(acc.PUBLIC)):
                names += classes_in_signature(member.signature or member.descriptor)
                slots = sites.flow.slots_of(member) if isinstance(member, MethodDef) else variables.of_member(member)
                if not is_method or member.has(acc.PUBLIC):
                    variables.hand_to_library(slots[-1])
        self._solver.offer(variables.foreign, sites.class_bits(_FOREIGN, list(dict.fromkeys(names))))
