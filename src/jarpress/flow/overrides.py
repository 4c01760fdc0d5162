"""Connects the methods of a class, or the body of a lambda, to the declarations through which they are called."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from jarpress.flow import static_types as st
from jarpress.flow.cells import Container
from jarpress.flow.jdk_calls import JdkCalls
from jarpress.flow.static_types import MIRROR_KINDS, is_collection
from jarpress.flow.texts import ACCOUNTED_NAME, Slot, Text
from jarpress.flow.variables import Variables
from jarpress.jdk.reflection import Effect, row_of
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.descriptors import CLASS_LOADER, OBJECT, OBJECT_DESCRIPTOR, descriptor_of
from jarpress.program.resolution import select

_COMPARING: Final = (OBJECT, "java/lang/Comparable")
INVOCATION_HANDLER: Final = "java/lang/reflect/InvocationHandler"


@final
class Overrides:
    """`slots_of` gives the variables of a method, as `Variables.of_member` does."""

    def __init__(self, variables: Variables, jdk: JdkCalls, slots_of: Callable[[MethodDef], list[Slot]]) -> None:
        self._variables = variables
        self._solver = variables.solver
        self._jdk = jdk
        self._slots_of = slots_of
        self._callbacks: dict[ClassDef, dict[str, MethodDef]] = {}

    def add_class(self, cls: ClassDef) -> None:
        """The methods that a library can call on an instance."""
        program = self._variables.program
        types = list(program.ancestry(cls).types.values())
        own = {method.key: None for holder in types if not holder.is_library for method in holder.methods}
        for library in [holder for holder in types if holder.is_library]:
            callbacks = self._callbacks_of(library)
            for declared in [callbacks[key] for key in own if key in callbacks]:
                for target in select(program, cls, declared):
                    if not target.owner.is_library:
                        self.connect(declared, self._slots_of(target), cls, self._variables.container_of(cls))

    def connect(self, declared: MethodDef, slots: list[Slot], cls: ClassDef, container: Container | None) -> None:
        """`slots` are the parameters and the result of what runs when `declared` is called on an instance of `cls`."""
        variables, solver, owner = self._variables, self._solver, declared.owner
        if not owner.is_library or owner.name in MIRROR_KINDS:
            self.forward(self._slots_of(declared), slots)
        elif container is not None and is_collection(owner):
            self._connect_to_container(declared, slots, container)
        elif owner.name == INVOCATION_HANDLER:
            self.forward(variables.proxies.handler_slots, slots)
        elif owner.name == CLASS_LOADER and declared.name.endswith("Class"):
            # Each call that loads a class counts where it is made, so only a name that the loader changes is news.
            for slot in slots[:-1]:
                if isinstance(slot, Text):
                    solver.connect(solver.texts.constant(ACCOUNTED_NAME), slot)
            solver.connect(slots[-1], variables.found_by_loaders)
        elif owner.name in _COMPARING:
            for slot in slots[:-1]:
                solver.connect(variables.family(descriptor_of(cls.name)), slot)
                solver.connect(solver.compared, slot)
        else:
            for slot in slots[:-1]:
                solver.connect(solver.anything, slot)
            row = row_of(declared)
            if row is not None and row.effect is Effect.SHOW and OBJECT in declared.proto.classes:
                solver.link(variables.formatted_by(owner.package()), solver.pool)
            if variables.is_foreign(owner):
                variables.hand_to_library(slots[-1])
            else:
                variables.lend(slots[-1])

    def forward(self, declared: list[Slot], actual: list[Slot]) -> None:
        for position in range(len(declared) - 1):
            self._solver.connect(declared[position], actual[position])
        self._solver.connect(actual[-1], declared[-1])

    def _connect_to_container(self, declared: MethodDef, slots: list[Slot], container: Container) -> None:
        solver, types = self._solver, self._variables.types
        signature = self._jdk.signature(declared)
        for position, parameter in enumerate(signature.parameters):
            solver.connect(container.inbound, slots[position])
            if not parameter.variable and parameter.descriptor == OBJECT_DESCRIPTOR:
                solver.connect(solver.key, slots[position])
            if not parameter.variable and types.treatment(parameter.descriptor) in (st.COLLECTION, st.ARRAY):
                # The JDK may pass one of its own making, as a stream passes a consumer to `forEachRemaining`.
                is_array = parameter.descriptor.startswith("[")
                solver.offer_container(
                    slots[position], Container(container.outbound, container.inbound, is_array, None)
                )
        result = slots[-1]
        solver.connect(result, container.outbound)
        if types.treatment(signature.result.descriptor) in (st.COLLECTION, st.ARRAY):
            # The JDK reads the elements through this view, as through an iterator, and through the entries of a map.
            elements = solver.loaded(result)
            solver.link(elements, container.outbound)
            if any(argument.arguments for argument in signature.result.arguments):
                solver.link(solver.loaded(elements), container.outbound)

    def _callbacks_of(self, library: ClassDef) -> dict[str, MethodDef]:
        callbacks = self._callbacks.get(library)
        if callbacks is None:
            methods = [method for method in library.methods if method.is_virtual() and method.proto.classes]
            callbacks = self._callbacks[library] = {method.key: method for method in methods}
        return callbacks
