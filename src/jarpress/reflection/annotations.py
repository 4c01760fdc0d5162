"""Annotations that the program reads, and the classes that their elements lead to."""

from __future__ import annotations

from functools import partial
from typing import final

from jarpress.facts import keep
from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.flow.values import Value
from jarpress.jdk.reflection import Effect, Row
from jarpress.model import access as acc
from jarpress.model.annotations import Annotation, ElementValue
from jarpress.model.definitions import ClassDef, Definition, MethodDef
from jarpress.model.descriptors import class_in_descriptor, name_of
from jarpress.reflection.loads import Loads
from jarpress.reflection.sites import Sites, program_class
from jarpress.shake.roots import Cause


@final
class Annotations:
    """Whoever asks for one annotation names its class. So the others on a definition wait until theirs is live."""

    def __init__(self, sites: Sites, loads: Loads) -> None:
        self._sites = sites
        self._solver = sites.solver
        self._loads = loads
        self._types = sites.solver.new(None, None)  # of all annotations that can be read
        self._elements: dict[MethodDef, Cell] = {}
        self._printed: dict[ClassDef, Cell] = {}
        self._waiting: dict[ClassDef, list[tuple[Annotation, Cause]]] = {}

    def add(self, call: Call, row: Row) -> None:
        sites = self._sites
        if row.effect is Effect.ANNOTATION_TYPE:
            self._solver.connect(self._types, call.result)
            instances = sites.variables.family("Ljava/lang/annotation/Annotation;")
            sites.apply(instances, "annotation type", self._implemented_types, call.result)
        elif row.effect is Effect.ANNOTATION_DEFAULT:
            self._solver.watch(sites.cell(call, 0), partial(self._give_defaults, call))
        else:
            action = partial(self._read, call, row.effect is Effect.ANNOTATIONS, self._sites.cause(call, "is read"))
            sites.apply(sites.cell(call, 0), row.effect.name, action, self._solver.nothing)

    def read_all(self, cause: Cause, holder: Definition) -> None:
        for annotation in _annotations_of(holder):
            self._observe(annotation, cause, True)

    def printed_with(self, cls: ClassDef) -> Cell:
        """The classes and the nested annotations that the text of an annotation of this type names."""
        if cls not in self._printed:
            self._printed[cls] = self._solver.new(None, cls)
            self._solver.add(self._printed[cls], self._sites.flow.class_value(cls.name))
        return self._printed[cls]

    def class_live(self, cls: ClassDef) -> None:
        for annotation, cause in self._waiting.pop(cls, []):
            self._observe(annotation, cause, True)

    def _implemented_types(self, instance: Value) -> int:
        """The program may implement an annotation itself, or make a proxy of it."""
        types = {} if instance.cls is None else self._sites.program.ancestry(instance.cls).types
        return self._sites.flow.class_values([name for name, cls in types.items() if cls.has(acc.ANNOTATION)])

    def _read(self, call: Call, lists_all: bool, cause: Cause, value: Value) -> int:
        if value.kind == v.UNKNOWN_CLASS:
            self._loads.widen(value, f"{call.caller.describe()} calls {call.target.name} on it")
        cls = program_class(value)
        holders: list[Definition] = [*value.members] if cls is None else [*self._sites.program.ancestry(cls).chain]
        for holder in [other for other in holders if not other.home().is_library]:
            annotations = _annotations_of(holder)
            if annotations and self._sites.scope.widens:
                keep.forbid(holder, keep.DROP_ATTRIBUTES | keep.DISSOLVE, cause.as_reason())
            for annotation in annotations:
                self._observe(annotation, cause, lists_all and self._sites.scope.widens)
            for note in holder.type_annotations if lists_all else []:
                # An annotated type is represented by its classes, which do not tell whether its text is shown.
                self._sites.variables.show(self._sites.variables.family(note.annotation.descriptor))
        return 0

    def _observe(self, annotation: Annotation, cause: Cause, is_needed: bool) -> None:
        sites = self._sites
        cls = sites.program.find(name_of(annotation.descriptor))
        if cls is None:
            return
        if not (is_needed or cls.is_library or cls in sites.enqueuer.live):
            self._waiting.setdefault(cls, []).append((annotation, cause))
            return
        self._solver.add(self._types, sites.class_bit(cause, cls.name))
        if not cls.is_library:
            sites.variables.exact(cls)
            if is_needed:  # no code may name it, and later shakes do not analyse reflection again
                sites.enqueuer.keep(cls, cause, keep.DISSOLVE)
        given = dict(annotation.elements)
        for method in cls.methods:
            value = given.get(method.name, method.annotation_default)
            if value is not None:
                self._give(method, value, cause)

    def _give(self, element: MethodDef, value: ElementValue, cause: Cause) -> None:
        if value.annotation is not None:
            self._observe(value.annotation, cause, True)
            nested = self._sites.variables.family(value.annotation.descriptor)
            self._solver.link(nested, self.printed_with(element.owner))
        elif value.tag == "s" and not element.owner.is_library:
            result = self._sites.flow.slots_of(element)[-1]
            self._solver.connect(self._solver.texts.constant(value.text), result)
            if isinstance(result, Cell):
                self._classes_of(element)  # an array, whose strings are not followed
        elif value.tag == "c":
            bit = self._sites.class_bit(cause, class_in_descriptor(value.text))
            self._solver.add(self._classes_of(element), bit)
            self._solver.add(self.printed_with(element.owner), bit)
        for item in value.items:
            self._give(element, item, cause)

    def _classes_of(self, element: MethodDef) -> Cell:
        cell = self._elements.get(element)
        if cell is None:
            container = self._solver.new_container(True, element)
            cell = self._elements[element] = container.inbound
            result = self._solver.pool if element.owner.is_library else self._sites.flow.slots_of(element)[-1]
            if element.proto.result.startswith("[") and not element.owner.is_library:
                self._solver.offer_container(result, container)
            else:
                self._solver.connect(cell, result)
        return cell

    def _give_defaults(self, call: Call, bits: int) -> None:
        for value in self._sites.values.listed(bits):
            for method in value.members:
                if isinstance(method, MethodDef) and method.annotation_default is not None:
                    self._give(method, method.annotation_default, self._sites.cause(call, "is read"))
                    self._solver.connect(self._sites.flow.slots_of(method)[-1], call.result)


def _annotations_of(holder: Definition) -> list[Annotation]:
    annotations = holder.annotations + [note.annotation for note in holder.type_annotations]
    if isinstance(holder, MethodDef):
        annotations += [annotation for listed in holder.visible_parameter_annotations for annotation in listed]
    for component in holder.home().record_components or []:
        if component.name == holder.name:
            annotations += component.annotations
    return [annotation for annotation in annotations if annotation.visible]
