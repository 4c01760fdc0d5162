"""Repeats the optimizing passes while they pay."""

from typing import Final

from jarpress.analysis.cost import program_bytes
from jarpress.pipeline import table
from jarpress.transform.context import Context
from jarpress.transform.rounds import optimize_methods

_MOST_CLASS_ROUNDS: Final = 2
_WORTHWHILE_GAIN: Final = 0.015


def optimize_program(context: Context) -> None:
    table.run_passes(context, table.SETTLE)
    _round(context, relowers=True)
    # What a round learns about arguments and fields is first used by the next.
    _round(context)
    for _ in range(_MOST_CLASS_ROUNDS):
        before = program_bytes(context.program)
        table.run_passes(context, [table.SIGNATURES, *table.REMOVE_CLASSES])
        _round(context)
        if program_bytes(context.program) > before * (1 - _WORTHWHILE_GAIN):
            break
    if context.settings.counts is not None:
        table.run_passes(context, table.FOR_STARTUP)
    table.run_passes(context, table.MERGE_SIBLINGS)
    _round(context, for_speed=context.settings.for_speed)
    table.run_passes(context, table.LAST)


def _round(context: Context, relowers: bool = False, for_speed: bool = False) -> None:
    passes = table.METHOD_PASSES + table.FOR_SPEED if for_speed else table.METHOD_PASSES
    with context.timing.section("method bodies"):
        enabled = [each for each in passes if context.settings.is_enabled(each.option)]
        optimize_methods(context, enabled, relowers, revisits_all=for_speed)
    context.end_step("method bodies")
    table.run_passes(context, [table.SHAKE])
