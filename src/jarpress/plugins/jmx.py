"""Keeps what JMX, RMI and the flight recorder inspect: management interfaces, remote interfaces and events."""

from __future__ import annotations

from functools import partial
from typing import Final, final

from jarpress.facts import keep
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.flow.values import Value
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.signatures import classes_in_signature
from jarpress.plugins.interface import Host, Plugin
from jarpress.reflection.sites import program_class
from jarpress.shake import attribute_policy as attr
from jarpress.shake.roots import Cause

_JMX: Final = ("javax/management/", "java/lang/management/ManagementFactory")
_REGISTERING: Final = ("registerMBean", "createMBean")
_PROXYING: Final = ("newMBeanProxy", "newMXBeanProxy", "newPlatformMXBeanProxy", "newProxyInstance")
_WRAPPERS: Final = ("javax/management/StandardMBean", "javax/management/StandardEmitterMBean")
_MXBEAN: Final = "Ljavax/management/MXBean;"
_REMOTE: Final = "java/rmi/Remote"
_RECORDED: Final = ("jdk/jfr/Event", "jdk/jfr/SettingControl")


@final
class Jmx(Plugin):
    """Keeps MBeans, which are known by the name of their interface, once the program uses JMX."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._manager: MethodDef | None = None
        self._unmanaged: list[ClassDef] = []
        self._published: set[ClassDef] = set()
        host.reflection.models.class_watchers.append(self._watch_interfaces)

    def library_called(self, target: MethodDef, caller: MethodDef) -> None:
        if _takes_interface(target) or (target.owner.name.startswith(_JMX) and target.name in _REGISTERING):
            self._manager = self._manager or caller

    def _watch_interfaces(self, call: Call, classes: Cell) -> None:
        sites = self.host.reflection.sites
        if _takes_interface(call.target):
            action = partial(self._publish_given, Cause("may be given to JMX by", call.caller))
            sites.apply(classes, "given to JMX", action, sites.solver.nothing)

    def _publish_given(self, cause: Cause, value: Value) -> int:
        interface = program_class(value)
        if interface is not None and interface.is_interface():
            self._publish(interface, cause)
            for cls in self.program.descendants(interface):
                keep.forbid(cls, keep.NAME | keep.DISSOLVE, cause.as_reason())  # its MBeanInfo has the name
        return 0

    def class_live(self, cls: ClassDef) -> None:
        self._unmanaged.append(cls)
        types = self.program.ancestry(cls).types
        if any(name in types for name in _RECORDED):
            self.host.attributes.read.add(attr.ANNOTATIONS)
            self.enqueuer.keep_whole(cls, Cause("the flight recorder inspects it"))
        for ancestor in list(types.values()) if _REMOTE in types else []:
            if ancestor.is_interface() and self.program.inherits(ancestor, _REMOTE):
                self._publish(ancestor, Cause("RMI calls it, and implements it"))

    def fixpoint(self) -> None:
        while self._manager is not None and self._unmanaged:
            cls, cause = self._unmanaged.pop(), Cause("may be given to JMX by", self._manager)
            for ancestor in list(self.program.ancestry(cls).types.values()):
                if _is_management_interface(ancestor):
                    self._publish(ancestor, cause)
                    if ancestor.name == cls.name + "MBean":
                        self.enqueuer.keep(cls, cause)
                    keep.forbid(cls, keep.NAME | keep.DISSOLVE, cause.as_reason())  # its MBeanInfo has the name

    def _publish(self, interface: ClassDef, cause: Cause) -> None:
        """Others see its methods and the types that they name. An MXBean also shows the properties of those."""
        self.host.attributes.read.update(
            [attr.ANNOTATIONS, attr.SIGNATURE, attr.RECORD, attr.EXCEPTIONS, attr.METHOD_PARAMETERS]
        )
        pending = [interface]
        while pending:
            cls = pending.pop()
            if cls.is_library or cls in self._published:
                continue
            self._published.add(cls)
            self.enqueuer.keep(cls, cause, keep.USED_BY_NAME | keep.ASSUME_SUBTYPES_KNOWN)
            self.enqueuer.keep_instantiated(cls, cause)
            pending += self.program.ancestry(cls).types.values()
            for method in [other for other in cls.methods if cls.is_interface() or _is_for_properties(other)]:
                self.enqueuer.keep(method, cause)
                names = classes_in_signature(method.signature or method.descriptor)
                pending += [self.program.classes[name] for name in names if name in self.program.classes]


def _takes_interface(target: MethodDef) -> bool:
    is_wrapper = target.is_constructor() and target.owner.name in _WRAPPERS
    return is_wrapper or (target.owner.name.startswith(_JMX) and target.name in _PROXYING)


def _is_management_interface(cls: ClassDef) -> bool:
    is_marked = cls.name.endswith(("MBean", "MXBean")) or any(mark.descriptor == _MXBEAN for mark in cls.annotations)
    return is_marked and cls.is_interface() and not cls.is_library


def _is_for_properties(method: MethodDef) -> bool:
    is_component = any(component.name == method.name for component in method.owner.record_components or [])
    return method.has(acc.PUBLIC) and (is_component or method.name.startswith(("get", "is", "set", "from", "<init>")))
