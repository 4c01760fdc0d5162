"""A program that searches the text of a stack trace for its own methods, as `trace.contains("Repo.save")` does."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Final, final

from jarpress.facts import keep
from jarpress.flow.calls import Call
from jarpress.jdk.reflection import Row
from jarpress.model.definitions import MethodDef
from jarpress.model.refs import StringConstant
from jarpress.reflection.sites import Sites
from jarpress.shake.roots import Cause

_PART_OF_NAME: Final = re.compile(r"(?:at )?((?=[\w$]*[A-Z.])[\w$.]{4,}\(?)")


@final
class SearchedTraces:
    """Such text is not followed. Once the program can have any, each constant that it searches a string for counts."""

    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._parts: dict[str, MethodDef] = {}

    def add(self, call: Call, row: Row) -> None:
        operand = None if call.node is None else call.node.args[1].operand
        part = _PART_OF_NAME.fullmatch(operand.text) if isinstance(operand, StringConstant) else None
        if part is not None and self._sites.scope.widens_at(call.caller):
            self._parts.setdefault(part[1], call.caller)

    def finish(self) -> None:
        sites = self._sites
        if not (self._parts and any(map(_gives_frames, sites.enqueuer.callers))):
            return
        methods = [method for method in sites.enqueuer.running if sites.scope.is_users(method.owner)]
        frames = [f"{method.owner.describe()}.{method.name}(" for method in methods]
        text, ends = "".join(frames), list(accumulate(map(len, frames)))
        for part, searcher in self._parts.items():
            cause = Cause("can be in a stack trace that is searched by", searcher)
            for found in re.finditer(re.escape(part), text):
                method = methods[bisect_right(ends, found.start())]
                keep.forbid(method, keep.RENAME | keep.INLINE, cause.as_reason())
                sites.keeper.keep_name(cause, method.owner)


def _gives_frames(target: MethodDef) -> bool:
    is_captured = target.name == "printStackTrace" and bool(target.proto.parameters)
    return target.owner.is_library and (is_captured or target.name in ("getStackTrace", "getAllStackTraces", "walk"))
