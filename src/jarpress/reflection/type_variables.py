"""The classes and methods that declare the type variables of a generic signature, and the bounds that they give."""

from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.signatures import classes_in_signature
from jarpress.reflection.keeper import Keeper, outer_name
from jarpress.shake.roots import Cause


def keep_scopes(keeper: Keeper, cause: Cause, owner: ClassDef) -> list[str]:
    """Keeps what may declare a variable that is used in the class. Returns those classes, and all bounds."""
    scopes: list[ClassDef] = []
    names: list[str] = []
    needed = 0
    cls: ClassDef | None = owner
    while cls is not None and not cls.is_library and cls not in scopes:
        scopes.append(cls)
        method = enclosing_method(keeper, cls)
        if (cls.signature or "").startswith("<"):
            names += [cls.name, *bounds(cls.signature or "")]
            needed = len(scopes)
        if method is not None and (method.signature or "").startswith("<"):
            keeper.declare_member(cause, method.owner, method)
            names += bounds(method.signature or "")
            needed = len(scopes)
        cls = keeper.program.classes.get(outer_name(cls) or "")
    for scope in scopes[:needed]:
        keeper.keep_attributes(cause, scope)
    return names


def enclosing_method(keeper: Keeper, cls: ClassDef) -> MethodDef | None:
    outer, place = keeper.program.classes.get(cls.enclosing_class or ""), cls.enclosing_method
    return None if outer is None or place is None else outer.method(place[0] + place[1])


def bounds(signature: str) -> list[str]:
    """The classes in the bounds of the type variables that a signature declares."""
    depth = 0
    for at, char in enumerate(signature):
        depth += int(char == "<") - int(char == ">")
        if depth == 0:
            return classes_in_signature(signature[: at + 1]) if at else []
    return []
