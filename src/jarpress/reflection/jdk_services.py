"""What the JDK finds by name on the program's behalf: resources, bundles, service providers and its own plug-ins."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from functools import partial
from typing import Final, final

from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.flow.texts import WILDCARD
from jarpress.flow.values import Value
from jarpress.jdk.extension_points import EXTENSION_POINTS
from jarpress.jdk.reflection import Effect, Row
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.reflection.loads import Loads
from jarpress.reflection.mentions import Mentions
from jarpress.reflection.resources import Resources
from jarpress.reflection.sites import Sites, program_class
from jarpress.shake.roots import Cause

_LAUNCHERS: Final = ("java/lang/ProcessBuilder.start", "java/lang/Runtime.exec")
_NAME: Final = re.compile(r"[\w$./]+")
_MAIN_KEYS: Final = ("main([Ljava/lang/String;)V", "main()V")


@final
class JdkServices:
    """`known_classes` are all that the program can come by, if the rules are trusted."""

    def __init__(
        self, sites: Sites, loads: Loads, mentions: Mentions, resources: Resources, known_classes: Cell
    ) -> None:
        self._sites = sites
        self._keeper = sites.keeper
        self._loads = loads
        self._mentions = mentions
        self._resources = resources
        self._known_classes = known_classes
        self._idle_points = list(EXTENSION_POINTS) if sites.scope.widens else []
        self._called: set[MethodDef] = set()
        self._located: set[tuple[Call, str]] = set()
        self._launches = False
        self._conventions: list[tuple[tuple[str, ...], Cause]] = []

    def library_called(self, target: MethodDef, caller: MethodDef) -> None:
        if target in self._called or not self._sites.scope.widens_at(caller):
            return
        self._called.add(target)
        name = f"{target.owner.name}.{target.name}"
        cause = Cause(f"may be loaded by the JDK after the call of {target.name} in", caller)
        for point in [idle for idle in self._idle_points if name.startswith(idle.callees)]:
            self._idle_points.remove(point)
            for cls in [cls for supertype in point.types.split() for cls in self._loads.subtypes(supertype)]:
                if not cls.has(acc.ABSTRACT):
                    self._keeper.keep_plugin(cause, cls)
            for value in self._values_of(point.setting) if point.setting else []:
                self._keep_named_plugins(cause, value)
            if point.methods:
                self._conventions.append((point.methods, cause))
                for cls in [live for live in self._sites.enqueuer.live if isinstance(live, ClassDef)]:
                    self.class_live(cls)
            if point.takes_any_class:
                self._mentions.subscribe(partial(self._keep_public, cause))
        if name.startswith(_LAUNCHERS) and not self._launches:
            self._launches = True
            self._mentions.subscribe(partial(self._keep_main, Cause("may be run in a JVM started by", caller)))

    def class_live(self, cls: ClassDef) -> None:
        for starts, cause in self._conventions:
            for method in [] if cls.is_library else cls.methods:
                if method.key.startswith(starts) and method.has(acc.PUBLIC):
                    self._keeper.keep_member(cause, cls, method)
                    self._sites.flow.expose(method)

    def add(self, call: Call, row: Row) -> None:
        sites, effect = self._sites, row.effect
        if effect is Effect.SERVICE:
            if sites.scope.widens_at(call.caller):
                cause = sites.cause(call, "may get a provider from another jar")
                cause.exposes = False
                sites.note_guess(cause, "may find providers in other jars, which may use the API of their services")
                action = partial(self._keep_service, cause)
                sites.apply(sites.cell(call, row.subject), "service", action, sites.solver.nothing)
        elif effect is Effect.PLUGIN and row.name < 0:
            self._keep_any_public(call)
        else:
            watcher = {Effect.BUNDLE: self._keep_bundles, Effect.PLUGIN: self._keep_plugins}.get(effect, self._locate)
            sites.solver.texts.watch(sites.text(call, row.name), partial(watcher, call, row))

    def _keep_any_public(self, call: Call) -> None:
        """A document names the classes and their members."""
        sites, cause = self._sites, self._sites.cause(call, "may be named in a document that is read")
        sites.note_unresolved(call, Effect.PLUGIN)
        if sites.scope.widens_at(call.caller):
            sites.note_guess(cause, "reads a document, which may name any public class and member")
            self._mentions.subscribe(partial(self._keep_public, cause))
            for cls in self._loads.candidates(sites.scope.jar_of(call.caller.owner)):
                self._keep_public(cause, cls)

    def _keep_public(self, cause: Cause, cls: ClassDef) -> None:
        if cls.has(acc.PUBLIC):
            self._keeper.keep_class(cause, cls.name)
            for holder in self._sites.program.ancestry(cls).chain:
                for member in [] if holder.is_library else holder.members():
                    if member.has(acc.PUBLIC) and (member.name != "<init>" or not holder.has(acc.ABSTRACT)):
                        self._sites.enqueuer.keep(member, cause)

    def _keep_main(self, cause: Cause, cls: ClassDef) -> None:
        mains = [method for method in map(cls.method, _MAIN_KEYS) if method is not None]
        constructor = cls.method("<init>()V")
        for method in mains:
            self._keeper.keep_class(cause, cls.name)
            self._sites.enqueuer.keep(method, cause)
            if constructor is not None and not method.is_static():
                self._sites.enqueuer.keep(constructor, cause)

    def _keep_service(self, cause: Cause, value: Value) -> int:
        """A provider of the application's own service may pass the API anything that the program has. One that was
        written for a dependency knows only its own values, and the arguments that its service gets."""
        sites, cls = self._sites, program_class(value)
        if cls is None or not cls.has(acc.ABSTRACT | acc.PUBLIC):
            return 0
        api = self._keeper.keep_api(cause, cls)
        if sites.scope.is_users(cls):
            for definition in api:
                sites.flow.expose(definition)
            return 0
        held = sites.solver.new(None, cls)
        sites.solver.add(held, v.LIBRARY)
        for definition in api:
            sites.flow.use_from_outside(definition, held, sites.solver.nothing)
            is_of_service = sites.program.inherits(cls, definition.home().name)
            if is_of_service and isinstance(definition, MethodDef) and definition.is_virtual():
                sites.flow.implement(definition, held, held)
        return 0

    def _keep_bundles(self, call: Call, row: Row, names: list[str]) -> None:
        sites, cause = self._sites, self._sites.cause(call, "is found")
        for name in names:
            start, wildcard, _ = name.replace(".", "/").partition(WILDCARD)
            if not wildcard:
                self._keeper.keep_bundle(cause, start)
                continue
            sites.note_unresolved(call, Effect.BUNDLE)
            for cls in self._loads.subtypes("java/util/ResourceBundle") if sites.scope.widens_at(call.caller) else []:
                if cls.name.startswith(start):
                    self._keeper.keep_plugin(cause, cls)

    def _keep_plugins(self, call: Call, row: Row, names: list[str]) -> None:
        for setting in names:
            self._keep_named_plugins(self._sites.cause(call, "is given to the JDK"), setting)

    def _keep_named_plugins(self, cause: Cause, setting: str) -> None:
        for name in _NAME.findall(setting):
            cls = self._sites.program.classes.get(name.replace(".", "/"))
            if cls is not None:
                self._keeper.keep_plugin(cause, cls)

    def _values_of(self, keys: str) -> list[str]:
        """In all resources that could be properties files. A backslash continues a line."""
        line = re.compile(rb"^[ \t]*%s[ \t=:]((?:\\\r?\n|.)*)" % keys.encode(), re.MULTILINE)
        files = [data.removeprefix(BOM_UTF8) for data in self._sites.scope.resources()]
        return [value.decode("utf-8", "replace") for data in files for value in line.findall(data)]

    def _locate(self, call: Call, row: Row, names: list[str]) -> None:
        sites, cause = self._sites, self._sites.cause(call, "is found")
        for name in names:
            is_class_file = name.endswith(".class") and WILDCARD not in name
            if is_class_file:
                self._keeper.keep_class(cause, name.removesuffix(".class").removeprefix("/"))
            if row.effect is Effect.RESOURCE and not name.startswith("/"):
                relative = "" if WILDCARD in name or (sites.scope.widens and not is_class_file) else name
                if (call, relative) in self._located:
                    continue
                self._located.add((call, relative))
                action = partial(self._keep_beside, cause, relative)
                sites.apply(sites.cell(call, 0), f"resource {relative}", action, sites.solver.nothing)

    def _keep_beside(self, cause: Cause, name: str, value: Value) -> int:
        """A relative name is looked up in the package of the class."""
        sites, cls = self._sites, program_class(value)
        if cls is not None:
            self._keeper.keep_package(cause, cls)
            if name.endswith(".class"):
                self._keeper.keep_class(cause, f"{cls.package()}/{name.removesuffix('.class')}".removeprefix("/"))
        elif value.is_marker(v.VAGUE):
            action = partial(self._keep_if_beside, cause, name)
            sites.apply(self._known_classes, f"resource beside {name}", action, sites.solver.nothing)
        return 0

    def _keep_if_beside(self, cause: Cause, name: str, value: Value) -> int:
        cls = program_class(value)
        if cls is not None and self._resources.lies_beside(cls.package(), name):
            self._keeper.keep_package(cause, cls)
        return 0
