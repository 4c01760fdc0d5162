"""Everything that is known about the program during one round."""

from typing import Final, final

from jarpress.analysis.dispatch import Dispatch, Targets
from jarpress.analysis.early_objects import EarlyObjects
from jarpress.analysis.handles import Handles
from jarpress.analysis.joins import join, meet
from jarpress.analysis.usage import Usage
from jarpress.facts import effects as fx
from jarpress.facts import keep, values
from jarpress.facts.jdk_behaviour import QUIET_CLASSES, library_summary
from jarpress.facts.program_facts import ProgramFacts
from jarpress.facts.summary import UNKNOWN, Summary
from jarpress.facts.values import Value
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, FieldDef, MethodDef
from jarpress.model.descriptors import OBJECT
from jarpress.model.refs import FieldRef, MethodRef
from jarpress.program.resolution import lookup_method, resolve_field
from jarpress.ssa.ir import Node

_MAX_JOINED_TARGETS: Final = 40


@final
class RoundFacts:
    """The queries that passes put to the analyses. `finished` has the methods that this round is done with."""

    def __init__(self, dispatch: Dispatch, program_facts: ProgramFacts) -> None:
        self.program = dispatch.program
        self.dispatch = dispatch
        self.program_facts = program_facts
        self.handles = Handles(dispatch)
        self.early_objects = EarlyObjects(dispatch, self.handles, program_facts)
        self._usage: Usage | None = None
        self.finished: set[MethodDef] = set()
        self._declared: dict[str, Value] = {}
        self._library: dict[MethodDef, Summary] = {}
        self._quiet: set[ClassDef] = set()
        self._finalized: dict[ClassDef, bool] = {}

    @property
    def usage(self) -> Usage:
        """Made on first use, which must come before the program is changed. Most passes over classes do without."""
        if self._usage is None:
            self._usage = Usage(self.dispatch)
        return self._usage

    def declared(self, descriptor: str) -> Value:
        """The abstract value that a declared type implies. An interface implies nothing: any object verifies as one."""
        value = self._declared.get(descriptor)
        if value is None:
            value = values.described(descriptor)
            cls = self.program.find(value.type_name) if descriptor.startswith("L") else None
            if cls is not None and not self.dispatch.is_inhabited(cls):
                value = values.NULL
            elif cls is not None and cls.is_interface():
                value = values.ANY[op.REFERENCE]
            self._declared[descriptor] = value
        return value

    def field(self, node: Node) -> FieldDef:
        assert isinstance(node.operand, FieldRef)
        field = resolve_field(self.program, node.operand)
        assert field is not None, "methods that do not link are not optimized"
        return field

    def field_value(self, field: FieldDef) -> Value:
        known = self.program_facts.assumed_values.get(field) or self.program_facts.field_values.get(field)
        if known is None and field not in self.usage.writers and self.can_track(field):
            known = initial_value(field)
        declared = self.declared(field.descriptor)
        return declared if known is None else meet(self.program, known, declared)

    def can_track(self, field: FieldDef) -> bool:
        return self.handles.knows_all_uses(field) and keep.may(field, keep.PROPAGATE_VALUE)

    def targets(self, call: Node, caller: MethodDef) -> Targets:
        known = call.targets
        return known if isinstance(known, Targets) else self.find_targets(call, caller)

    def find_targets(self, call: Node, caller: MethodDef) -> Targets:
        assert isinstance(call.operand, MethodRef)
        receiver = None if call.op == op.INVOKESTATIC else call.args[0].value
        if receiver is None:
            return self.dispatch.targets(caller.owner, call.op, call.operand, OBJECT, False)
        return self.dispatch.targets(caller.owner, call.op, call.operand, receiver.type_name, receiver.exact)

    def call_summary(self, call: Node, caller: MethodDef) -> Summary:
        """What holds whichever method the call runs."""
        targets = self.targets(call, caller)
        if targets.summary is not None:
            return targets.summary
        if not targets.is_complete or len(targets.methods) > _MAX_JOINED_TARGETS:
            targets.summary = UNKNOWN
            return UNKNOWN
        summary = _NO_TARGET
        is_final = True
        for method in targets.methods:
            is_final = is_final and (method.owner.is_library or method in self.finished)
            summary = self.summary(method) if summary is _NO_TARGET else self._either(summary, self.summary(method))
            if summary is UNKNOWN:
                break
        if is_final:
            targets.summary = summary
        return summary

    def summary(self, method: MethodDef) -> Summary:
        if not method.owner.is_library:
            return self.program_facts.summaries.get(method, UNKNOWN)
        summary = self._library.get(method)
        if summary is None:
            summary = self._library[method] = library_summary(method, self.usage.sets_assertions)
        return summary

    def _either(self, first: Summary, second: Summary) -> Summary:
        if second is UNKNOWN:
            return UNKNOWN
        both = Summary()
        both.effects = both.effects_if_non_null = first.effects | second.effects
        both.depends_only_on_arguments = first.depends_only_on_arguments and second.depends_only_on_arguments
        both.used, both.escaping = first.used | second.used, first.escaping | second.escaping
        if first.never_returns or second.never_returns:
            returning = second if first.never_returns else first
            both.never_returns, both.result = returning.never_returns, returning.result
            both.returns_argument, both.non_null_on_exit = returning.returns_argument, returning.non_null_on_exit
            return both
        both.non_null_on_exit = first.non_null_on_exit & second.non_null_on_exit
        both.returns_argument = first.returns_argument if first.returns_argument == second.returns_argument else -1
        if first.result is not None and second.result is not None:
            both.result = join(self.program, first.result, second.result)
        return both

    def initializes_quietly_in(self, cls: ClassDef, method: MethodDef) -> bool:
        """Like `initializes_quietly`, for code in a method. An instance method may run before its class's initializer
        has finished, if that initializer can make the object."""
        owner = method.owner
        if self.initializes_quietly(cls, None):
            return True
        is_in_doubt = not method.is_static() and self.program.inherits(cls, owner.name)
        return self.initializes_quietly(cls, owner) and not (is_in_doubt and self.early_objects.may_exist(owner))

    def initializes_quietly(self, cls: ClassDef, context: ClassDef | None) -> bool:
        """Whether nobody can tell if code in `context` initializes the class."""
        if cls is context or cls in self._quiet:
            return True
        is_quiet = True
        chain = [cls] if cls.is_interface() else self.program.ancestry(cls).chain
        # The context's own superclasses may have failed after it was initialized, so it vouches only for subclasses.
        started = self.program.ancestry(context).chain if context is not None and context in chain else []
        for ancestor in chain:
            is_foreign = ancestor.is_library and ancestor.name not in QUIET_CLASSES
            if (is_foreign and not _is_plain_jdk_class(ancestor)) or not (
                ancestor.is_library or keep.may(ancestor, keep.EDIT_CODE)
            ):
                if ancestor not in started:
                    return False
                is_quiet = False
        for initializer in self.dispatch.initializers(cls):
            if initializer not in self.program_facts.quiet_initializers:
                if initializer.owner not in started:
                    return False
                is_quiet = False
        if is_quiet:
            self._quiet.add(cls)
        return True

    def must_initialize(self, cls: ClassDef, context: ClassDef) -> bool:
        """Whether code in `context` must go on initializing the class, as a subclass that may outlive it."""
        is_subclass = cls is not context and context in self.program.ancestry(cls).chain
        return is_subclass and self.early_objects.may_outlive_supertype(cls)

    def has_finalizer(self, cls: ClassDef) -> bool:
        if cls not in self._finalized:
            finalizer = lookup_method(self.program, cls, "finalize()V")
            self._finalized[cls] = finalizer is not None and finalizer.owner.name not in (OBJECT, "java/lang/Enum")
        return self._finalized[cls]


def _is_plain_jdk_class(cls: ClassDef) -> bool:
    return cls.name.startswith("java/") and cls.initializer() is None


def initial_value(field: FieldDef) -> Value:
    if field.is_static() and field.constant is not None:
        return values.constant_value(field.constant)
    return values.zero(field.descriptor)


def _no_target() -> Summary:
    summary = Summary()
    summary.never_returns = True
    summary.effects = summary.effects_if_non_null = fx.THROWS
    return summary


_NO_TARGET: Final = _no_target()
