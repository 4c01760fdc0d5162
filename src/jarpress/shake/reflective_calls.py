"""The JDK methods that find things by name, and where each takes the class and the name."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from jarpress.model.definitions import MethodDef


class Finds(Enum):
    CLASS = auto()
    FIELD = auto()
    METHOD = auto()
    CONSTRUCTOR = auto()
    DEFAULT_CONSTRUCTOR = auto()
    ALLOCATION = auto()
    PROXY = auto()
    RESOURCE = auto()
    LOADER_RESOURCE = auto()
    BUNDLE = auto()
    PACKAGE = auto()
    ATTRIBUTES = auto()
    INTERFACES = auto()
    MEMBER_CLASSES = auto()
    BEAN = auto()


CREATING: Final = (Finds.CONSTRUCTOR, Finds.DEFAULT_CONSTRUCTOR, Finds.ALLOCATION)


@dataclass(frozen=True)
class ReflectiveCall:
    """`holder` and `name` count arguments from the receiver, or are -1. No name means that it lists all."""

    finds: Finds
    holder: int = -1
    name: int = -1
    inherited: bool = True
    only_public: bool = False


_CLASS: Final = "java/lang/Class."
_LOOKUP: Final = "java/lang/invoke/MethodHandles$Lookup."
_ATOMIC: Final = "java/util/concurrent/atomic/Atomic"
_FIELD_FINDERS: Final = "Getter Setter StaticGetter StaticSetter VarHandle StaticVarHandle"
_ATTRIBUTE_READERS: Final = "GenericSuperclass TypeParameters EnclosingClass DeclaringClass Modifiers"

_CALLS: Final = {
    _CLASS + "getField": ReflectiveCall(Finds.FIELD, 0, 1, only_public=True),
    _CLASS + "getFields": ReflectiveCall(Finds.FIELD, 0, only_public=True),
    _CLASS + "getDeclaredField": ReflectiveCall(Finds.FIELD, 0, 1, inherited=False),
    _CLASS + "getDeclaredFields": ReflectiveCall(Finds.FIELD, 0, inherited=False),
    _CLASS + "getMethod": ReflectiveCall(Finds.METHOD, 0, 1, only_public=True),
    _CLASS + "getMethods": ReflectiveCall(Finds.METHOD, 0, only_public=True),
    _CLASS + "getDeclaredMethod": ReflectiveCall(Finds.METHOD, 0, 1, inherited=False),
    _CLASS + "getDeclaredMethods": ReflectiveCall(Finds.METHOD, 0, inherited=False),
    _CLASS + "getConstructor": ReflectiveCall(Finds.CONSTRUCTOR, 0),
    _CLASS + "getConstructors": ReflectiveCall(Finds.CONSTRUCTOR, 0),
    _CLASS + "getDeclaredConstructor": ReflectiveCall(Finds.CONSTRUCTOR, 0),
    _CLASS + "getDeclaredConstructors": ReflectiveCall(Finds.CONSTRUCTOR, 0),
    _CLASS + "newInstance": ReflectiveCall(Finds.DEFAULT_CONSTRUCTOR, 0),
    _CLASS + "getResource": ReflectiveCall(Finds.RESOURCE, 0, 1),
    _CLASS + "getResourceAsStream": ReflectiveCall(Finds.RESOURCE, 0, 1),
    _CLASS + "getPackage": ReflectiveCall(Finds.PACKAGE, 0),
    _CLASS + "getPackageName": ReflectiveCall(Finds.PACKAGE, 0),
    _CLASS + "getClasses": ReflectiveCall(Finds.MEMBER_CLASSES, 0),
    _CLASS + "getDeclaredClasses": ReflectiveCall(Finds.MEMBER_CLASSES, 0),
    _CLASS + "getInterfaces": ReflectiveCall(Finds.ATTRIBUTES, 0),
    _CLASS + "getGenericInterfaces": ReflectiveCall(Finds.INTERFACES, 0),
    _CLASS + "getSuperclass": ReflectiveCall(Finds.ATTRIBUTES, 0),
    **{f"{_CLASS}get{name}": ReflectiveCall(Finds.ATTRIBUTES, 0) for name in _ATTRIBUTE_READERS.split()},
    **{f"{_LOOKUP}find{name}": ReflectiveCall(Finds.FIELD, 1, 2) for name in _FIELD_FINDERS.split()},
    **{f"{_LOOKUP}find{name}": ReflectiveCall(Finds.METHOD, 1, 2) for name in ("Virtual", "Static", "Special")},
    _LOOKUP + "bind": ReflectiveCall(Finds.METHOD, -1, 2),
    _LOOKUP + "findConstructor": ReflectiveCall(Finds.CONSTRUCTOR, 1),
    _LOOKUP + "findClass": ReflectiveCall(Finds.CLASS, name=1),
    _ATOMIC + "IntegerFieldUpdater.newUpdater": ReflectiveCall(Finds.FIELD, 0, 1, inherited=False),
    _ATOMIC + "LongFieldUpdater.newUpdater": ReflectiveCall(Finds.FIELD, 0, 1, inherited=False),
    _ATOMIC + "ReferenceFieldUpdater.newUpdater": ReflectiveCall(Finds.FIELD, 0, 2, inherited=False),
    "java/lang/ClassLoader.loadClass": ReflectiveCall(Finds.CLASS, name=1),
    "java/lang/ClassLoader.getResource": ReflectiveCall(Finds.LOADER_RESOURCE, name=1),
    "java/lang/ClassLoader.getResourceAsStream": ReflectiveCall(Finds.LOADER_RESOURCE, name=1),
    "java/lang/ClassLoader.getSystemResource": ReflectiveCall(Finds.LOADER_RESOURCE, name=0),
    "java/lang/ClassLoader.getSystemResourceAsStream": ReflectiveCall(Finds.LOADER_RESOURCE, name=0),
    "java/lang/reflect/Proxy.newProxyInstance": ReflectiveCall(Finds.PROXY, 1),
    "java/lang/reflect/Proxy.getProxyClass": ReflectiveCall(Finds.PROXY, 1),
    "java/lang/invoke/MethodHandleProxies.asInterfaceInstance": ReflectiveCall(Finds.PROXY, 0),
    "java/util/ResourceBundle.getBundle": ReflectiveCall(Finds.BUNDLE, name=0),
    "java/beans/Introspector.getBeanInfo": ReflectiveCall(Finds.BEAN, 0),
    "sun/misc/Unsafe.allocateInstance": ReflectiveCall(Finds.ALLOCATION, 1),
}

# Their outcome depends on the class and package of whoever calls them.
_ACCESS_CHECKED: Final = (
    "java/lang/reflect/Method.invoke",
    "java/lang/reflect/Constructor.newInstance",
    "java/lang/Class.newInstance",
    "java/lang/reflect/Field.get",
    "java/lang/reflect/Field.set",
    "java/lang/invoke/MethodHandles.lookup",
    "java/util/ServiceLoader.load",
)


def reflective_call(target: MethodDef) -> ReflectiveCall | None:
    name = f"{target.owner.name}.{target.name}"
    if name == _CLASS + "forName":
        return ReflectiveCall(Finds.CLASS, name=target.proto.parameters.index("Ljava/lang/String;"))
    return _CALLS.get(name)


def watched_calls() -> list[str]:
    """The methods that find things by name, as `java/lang/Class.forName`."""
    return [_CLASS + "forName", *_CALLS]


def checks_caller_access(target: MethodDef) -> bool:
    name = f"{target.owner.name}.{target.name}"
    if name.startswith("java/lang/reflect/Field.") and not target.proto.kinds:
        return False
    return name.startswith(_ACCESS_CHECKED) or name.endswith("FieldUpdater.newUpdater")
