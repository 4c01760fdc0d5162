"""Keeps what bootstrap methods reach: those that take names as strings, and those that we do not know."""

from typing import Final, final

from jarpress.facts import keep
from jarpress.model.concatenations import CONCATENATION
from jarpress.model.definitions import Definition, MethodDef
from jarpress.model.descriptors import SERIALIZABLE, name_of
from jarpress.model.lambdas import Lambda, lambda_of
from jarpress.model.mentions import classes_in_operand, parts_of
from jarpress.model.refs import Dynamic, Handle, StringConstant, TypeRef, method_ref
from jarpress.program.resolution import resolve, resolve_method
from jarpress.shake.enqueuer import Analysis, Enqueuer
from jarpress.shake.roots import Cause, pin

_HARMLESS: Final = (CONCATENATION, "java/lang/runtime/ObjectMethods")
LAMBDA_DESERIALIZER: Final = "$deserializeLambda$(Ljava/lang/invoke/SerializedLambda;)Ljava/lang/Object;"


@final
class Bootstraps(Analysis):
    def __init__(self, enqueuer: Enqueuer) -> None:
        super().__init__("bootstraps", enqueuer)

    def fixpoint(self) -> None:
        for method in self.new_bodies():
            for operand in [] if method.code is None else method.code.operands:
                if isinstance(operand, Dynamic):
                    self._trace(method, operand)

    def _trace(self, method: MethodDef, site: Dynamic) -> None:
        made = lambda_of(site)
        if made is not None:
            if made.serializable or any(self.program.is_subtype(name, SERIALIZABLE) for name in made.interfaces):
                self._keep_serializable(method, site, made)
            if len(made.interfaces) > 1 or len(made.protos) > 1:
                for implemented in self._implemented(made):
                    pin(self.program, implemented, keep.RENAME | keep.OPTIMIZE, "a lambda implements it with others")
                self._keep_apart(made.interfaces)
        elif site.bootstrap.member.owner not in _HARMLESS:
            for part in parts_of(site):
                if isinstance(part, Dynamic):
                    self._keep_named(method, part)

    def _keep_apart(self, interfaces: list[str]) -> None:
        """They meet in the lambda's class, which no check for colliding signatures sees."""
        for name in interfaces:
            interface = self.program.classes.get(name)
            for cls in [] if interface is None else list(self.program.ancestry(interface).types.values()):
                keep.forbid(cls, keep.DISSOLVE, "a lambda implements it with others")
                for method in cls.methods:
                    pin(self.program, method, keep.RENAME | keep.CHANGE_SIGNATURE, "a lambda inherits it with others")
                    if method.is_private() and not method.is_static():
                        keep.forbid(method, keep.CHANGE_ACCESS, "a lambda would inherit it with others")

    def _implemented(self, made: Lambda) -> list[MethodDef]:
        refs = [method_ref(name, made.name, proto.text, True) for name in made.interfaces for proto in made.protos]
        found = [resolve_method(self.program, ref) for ref in refs]
        return [method for method in found if method is not None]

    def _keep_serializable(self, method: MethodDef, site: Dynamic, made: Lambda) -> None:
        """`$deserializeLambda$` recognises a lambda by the names in its call site."""
        cause = Cause("is named by a serializable lambda in", method)
        keep.forbid(method, keep.INLINE, "it creates a serializable lambda")
        named: list[Definition | None] = [
            method.owner,
            method.owner.method(LAMBDA_DESERIALIZER),
            *self._implemented(made),
        ]
        target = resolve(self.program, made.implementation.member)
        named += [target, None if target is None else target.owner]
        named += [self.program.classes.get(name) for name in classes_in_operand(site)]
        for definition in named:
            if definition is not None:
                self.enqueuer.keep(definition, cause)

    def _keep_named(self, method: MethodDef, site: Dynamic) -> None:
        cause = Cause("is named by a bootstrap method's arguments in", method)
        bootstrap = site.bootstrap.member
        if bootstrap.owner == "java/lang/runtime/SwitchBootstraps":
            # It looks classes up with the caller's access, and enum constants through `values()`.
            for name in classes_in_operand(site):
                if name in self.program.classes:
                    keep.forbid(self.program.classes[name], keep.DISSOLVE, "a pattern switch tests for it")
            return
        keep.forbid(method, keep.INLINE, "it calls a bootstrap method that may inspect its caller")
        keep.forbid(method.owner, keep.DISSOLVE, "it calls a bootstrap method that may inspect its caller")
        names = [site.name] + [argument.text for argument in site.arguments if isinstance(argument, StringConstant)]
        owners = [argument.text for argument in site.arguments if isinstance(argument, TypeRef)] + site.proto.classes
        for owner in owners:
            cls = self.program.classes.get(owner)
            if cls is not None:
                keep.forbid(cls, keep.DISSOLVE | keep.ASSUME_USES_KNOWN, "a bootstrap method is given it")
                for member in cls.members():
                    if member.name in names:
                        self.enqueuer.keep(member, cause)
        for text in names[1:]:
            described = self.program.classes.get(name_of(text) if text.endswith(";") else text.replace(".", "/"))
            if described is not None:
                self.enqueuer.keep(described, cause)
        for handle in [site.bootstrap, *site.arguments]:
            target = resolve(self.program, handle.member) if isinstance(handle, Handle) else None
            if target is not None:
                self.enqueuer.keep(target, cause)
