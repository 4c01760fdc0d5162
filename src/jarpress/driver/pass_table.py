"""The passes, in order. A pass's `option` is the nearest name in ProGuard's `-optimizations`, which can exclude it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Final

from jarpress.analysis.cost import program_bytes
from jarpress.opt.context import Context, Settings
from jarpress.opt.rounds import MethodPass, optimize_methods
from jarpress.opt.shaking import shake
from jarpress.passes.enums.unboxing import unbox_enums
from jarpress.passes.inline.class_inlining import inline_classes
from jarpress.passes.inline.copy_helpers import copy_helpers
from jarpress.passes.inline.guards import guard_dominant_receivers
from jarpress.passes.inline.inliner import inline_for_size, inline_for_speed
from jarpress.passes.lambdas.lambda_classes import expand_lambdas
from jarpress.passes.members.bridges import remove_bridges
from jarpress.passes.members.debug_tables import restore_parameter_names, set_tables_aside
from jarpress.passes.members.fold_methods import fold_methods
from jarpress.passes.members.move_statics import move_statics
from jarpress.passes.members.propagate_permissions import propagate_permissions, propagate_to_overrides
from jarpress.passes.members.rebinding import rebind_members
from jarpress.passes.members.removed_code import explain_removed_code
from jarpress.passes.members.signatures import shrink_signatures
from jarpress.passes.members.unread_attributes import drop_unread_attributes
from jarpress.passes.members.widen_access import widen_access
from jarpress.passes.merging.horizontal import merge_horizontally
from jarpress.passes.merging.vertical import merge_vertically
from jarpress.passes.method.algebra import simplify_algebra
from jarpress.passes.method.branches import fold_branches
from jarpress.passes.method.casts import remove_casts
from jarpress.passes.method.concatenation import expand_concatenations
from jarpress.passes.method.constants import propagate_constants
from jarpress.passes.method.dead_code import remove_dead_code
from jarpress.passes.method.devirtualize import devirtualize
from jarpress.passes.method.enum_switches import remove_switch_maps
from jarpress.passes.method.handlers import remove_dead_handlers
from jarpress.passes.method.redundancy import remove_redundancy
from jarpress.passes.method.strings import fold_strings
from jarpress.passes.method.threading import thread_jumps
from jarpress.passes.method.unread_fields import remove_unread_stores
from jarpress.passes.naming.class_names import name_classes
from jarpress.passes.naming.field_strings import name_fields_in_strings
from jarpress.passes.naming.library_names import follow_library_names
from jarpress.passes.naming.line_numbers import number_lines
from jarpress.passes.naming.member_names import name_members
from jarpress.passes.splitting.split_methods import split_methods
from jarpress.passes.tables.array_tables import pack_array_tables
from jarpress.plugins.table import PLUGIN_PASSES
from jarpress.reflection.direct import direct_calls
from jarpress.reflection.direct.cache_lookups import cache_lookups
from jarpress.support.errors import InternalError


@dataclass(frozen=True)
class Pass:
    """A pass over the whole program. One that is `for_speed` runs only with that goal, and one that `needs_counts`
    only if there is a trace too. One that is `for_size` runs only with the other goal."""

    name: str
    run: Callable[[Context], None]
    option: str | None = None
    needs_counts: bool = False
    for_speed: bool = False
    for_size: bool = False

    def is_wanted(self, settings: Settings) -> bool:
        if (self.needs_counts and not settings.counts) or (self.for_speed and not settings.for_speed):
            return False
        if self.for_size and settings.for_speed:
            return False
        return self.option is None or settings.is_enabled(self.option)


@dataclass(frozen=True)
class Stages:
    """The `first` passes always run. Each `further` list runs only if those removed its share of the program."""

    first: list[Pass]
    further: list[tuple[float, list[Pass]]]

    def passes(self) -> list[Pass]:
        return [*self.first, *[row for _, stage in self.further for row in stage]]


METHOD_PASSES: Final = [
    MethodPass("constants", propagate_constants, "code/simplification/advanced", exposes_more=False),
    MethodPass("branches", fold_branches, "code/simplification/branch"),
    MethodPass("enum switches", remove_switch_maps, "code/simplification/branch"),
    MethodPass("thread jumps", thread_jumps, "code/simplification/branch"),
    MethodPass("algebra", simplify_algebra, "code/simplification/arithmetic", exposes_more=False),
    MethodPass("casts", remove_casts, "code/simplification/cast", exposes_more=False),
    MethodPass("devirtualize", devirtualize, "code/simplification/object", exposes_more=False),
    MethodPass("redundancy", remove_redundancy, "code/simplification/field"),
    MethodPass("strings", fold_strings, "code/simplification/string"),
    MethodPass("unread fields", remove_unread_stores, "field/removal/writeonly", exposes_more=False),
    MethodPass("handlers", remove_dead_handlers, "code/removal/exception"),
    MethodPass("dead code", remove_dead_code, "code/removal/advanced", exposes_more=False),
    MethodPass("inline classes", inline_classes, "code/allocation/object", waits=True),
    MethodPass("inline", inline_for_size, "method/inlining/unique", waits=True),
]
FOR_SPEED: Final = [
    MethodPass("guard receivers", guard_dominant_receivers, "method/inlining/short", waits=True),
    MethodPass("inline for speed", inline_for_speed, "method/inlining/short", waits=True),
]


def _round(relowers: bool = False, is_last: bool = False) -> list[Pass]:
    """Runs the method passes on every body, and then shakes."""

    def run(context: Context) -> None:
        for_speed = is_last and context.settings.for_speed
        passes = METHOD_PASSES + FOR_SPEED if for_speed else METHOD_PASSES
        enabled = [method_pass for method_pass in passes if context.settings.is_enabled(method_pass.option)]
        optimize_methods(context, enabled, relowers, revisits_all=for_speed)

    return [Pass("method bodies", run), Pass("shake", shake)]


_SIGNATURES: Final = Pass("signatures", shrink_signatures, "method/removal/parameter")
_UNBOX: Final = Pass("unbox enums", unbox_enums, "class/unboxing/enum")
_VERTICAL: Final = Pass("merge vertically", merge_vertically, "class/merging/vertical")
_HORIZONTAL: Final = Pass("merge horizontally", merge_horizontally, "class/merging/horizontal")

PREPARE: Final = [Pass("widen access", widen_access)]
OPTIMIZE: Final[list[Pass | Stages]] = [
    Pass("cache lookups", cache_lookups, "code/simplification/object"),
    Pass("set tables aside", set_tables_aside),
    Pass("propagate permissions", propagate_permissions),
    Pass("unread attributes", drop_unread_attributes, "method/removal/parameter"),
    *[Pass(*row) for row in PLUGIN_PASSES],
    *_round(relowers=True),
    Stages(
        # What a round learns about arguments and fields is first used by the next.
        [_SIGNATURES, _UNBOX, _VERTICAL, *_round()],
        [
            (0.04, [_SIGNATURES, _UNBOX, _VERTICAL, *_round()]),
            # A class whose subtypes have become one can merge with it, and then with its own siblings.
            (0.015, [_SIGNATURES, _UNBOX, replace(_HORIZONTAL, for_size=True), *_round(), _VERTICAL]),
        ],
    ),
    Pass("lambda classes", expand_lambdas, "code/simplification/object", needs_counts=True),
    Pass("propagate to overrides", propagate_to_overrides, needs_counts=True),
    Pass("shake", shake, needs_counts=True),
    _HORIZONTAL,
    *_round(is_last=True),
    _SIGNATURES,
    Pass("bridges", remove_bridges, "method/inlining/short"),
    Pass("fold methods", fold_methods, "code/merging"),
    Pass("move statics", move_statics, "class/merging/horizontal"),
    Pass("copy helpers", copy_helpers, "method/inlining/short", for_speed=True),
    Pass("shake", shake),
    Pass("concatenation", expand_concatenations, "code/simplification/string"),
    Pass("array tables", pack_array_tables, "code/simplification/advanced"),
    Pass("split methods", split_methods, "method/inlining/short", for_speed=True),
    Pass("rebind members", rebind_members, "method/generalization/class"),
    Pass("restore parameter names", restore_parameter_names),
]
CONCLUDE: Final = [Pass("explain removed code", explain_removed_code)]
RENAME: Final = [
    Pass("follow library names", follow_library_names),
    Pass("name classes", name_classes),
    Pass("name members", name_members),
]
FINISH: Final = [Pass("field names in strings", name_fields_in_strings), Pass("number lines", number_lines)]

# Every run of the first pass comes before every run of the second, for this reason. `check_order` enforces it.
BEFORE: Final = [
    ("widen access", "method bodies", "code can be inlined only where it may reach all that it names"),
    ("set tables aside", "method bodies", "lowering cannot keep tables that name slots"),
    ("propagate permissions", "method bodies", "passes trust the permissions that they find"),
    ("unbox enums", "merge horizontally", "merging blurs the types that the other passes use"),
    ("lambda classes", "propagate to overrides", "the new classes override methods that may be pinned"),
    ("method bodies", "array tables", "a packed table hides its values"),
    ("fold methods", "copy helpers", "the copies have the same code"),
    ("method bodies", "split methods", "the inliner would put the parts back"),
    ("concatenation", "split methods", "a builder makes a method longer"),
    ("method bodies", "restore parameter names", "a body with such a table is not edited"),
    ("shake", "explain removed code", "a shake empties methods, and would not keep what their messages need"),
    ("name members", "field names in strings", "the strings take the final names"),
    ("name members", "number lines", "methods that share a name must not share a line"),
]


def _flattened(steps: Sequence[Pass | Stages]) -> list[Pass]:
    return [row for step in steps for row in (step.passes() if isinstance(step, Stages) else [step])]


def check_order(steps: Sequence[Pass | Stages]) -> None:
    names = [row.name for row in _flattened(steps)]
    for first, second, reason in BEFORE:
        if first not in names or second not in names or first in names[names.index(second) :]:
            raise InternalError(f'The pass "{first}" must come before "{second}": {reason}.')


check_order([*PREPARE, *OPTIMIZE, *CONCLUDE, *RENAME, *FINISH])


def options() -> dict[str, str | None]:
    """Each pass's name in `-optimizations`, by the name of the pass."""
    rows: list[Pass | MethodPass] = [*METHOD_PASSES, *FOR_SPEED, *_flattened(OPTIMIZE)]
    return {row.name: row.option for row in rows} | {direct_calls.NAME: direct_calls.OPTION}


def run_passes(context: Context, steps: Sequence[Pass | Stages]) -> None:
    settings = context.settings
    for step in steps:
        if isinstance(step, Stages):
            before = program_bytes(context.program)
            run_passes(context, step.first)
            removed = before - program_bytes(context.program)
            run_passes(context, [row for share, stage in step.further if removed >= share * before for row in stage])
        elif step.is_wanted(settings):
            context.decisions.pass_name = step.name
            with context.timing.section(step.name):
                step.run(context)
            context.dump_bodies(step.name)
            context.end_step(step.name)
