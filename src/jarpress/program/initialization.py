"""Which interfaces are initialized along with a class (JVMS 5.5)."""

from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, MethodDef


def initialization_witness(interface: ClassDef) -> MethodDef | None:
    """The method by which an interface with an initializer is initialized along with its implementers."""
    if interface.is_interface() and interface.initializer() is not None:
        for method in interface.methods:
            if not method.has(acc.ABSTRACT | acc.STATIC):
                return method
    return None
