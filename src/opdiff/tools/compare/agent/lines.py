"""Follows the user's code statement by statement, and tells which tensors each gives."""

from __future__ import annotations

import contextlib
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from .source import Statement, is_users, statements_of, user_frames
from .trees import IsTensor, tensors_in


@dataclass(eq=False)
class Value:
    tensor: Any
    statement: Statement | None = None
    """None for what the code was given."""
    name: str = ""
    """The variable that holds it. Only such a value can be replaced."""
    parents: list[Value] = field(default_factory=list)
    key: tuple[Any, ...] = ()
    """The same in each run of the code."""
    scope: dict[str, Any] = field(default_factory=dict)
    """The objects that its statement read."""


@dataclass
class _Running:
    statement: Statement | None = None
    reads: list[Value] = field(default_factory=list)
    scope: dict[str, Any] = field(default_factory=dict)


class Lines:
    def __init__(self, is_tensor: IsTensor, tell: Callable[[list[Value]], None]) -> None:
        """`tell` gets each statement's values, and may give a named one another tensor."""
        self._is_tensor, self._tell = is_tensor, tell
        self._known: dict[int, Value] = {}
        self._frames: dict[FrameType, _Running] = {}
        self._counts: Counter[tuple[Any, ...]] = Counter()

    def start(self, with_callers: bool = False) -> None:
        self._before = sys.gettrace()
        sys.settrace(self._on_call)
        for frame in user_frames() if with_callers else ():
            frame.f_trace = self._on_event
            self._frames[frame] = _Running()
            self._begin(frame, frame.f_locals)

    def stop(self) -> None:
        sys.settrace(self._before)
        for frame in self._frames:
            frame.f_trace = None
        self._frames.clear()

    def given(self, tensor: Any) -> None:
        """It comes from outside, as an argument or from a module that the code has called."""
        self._known[id(tensor)] = Value(tensor)

    def known(self, tensor: Any) -> Value:
        """One that has no variable is the running statement's."""
        if id(tensor) not in self._known:
            self._made(self._running(), [("", tensor)])
        return self._known[id(tensor)]

    def _running(self) -> _Running:
        return next((self._frames[f] for f in user_frames() if f in self._frames), _Running())

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        code = frame.f_code
        if code.co_name.startswith("<") or not is_users(code.co_filename):
            return None
        if (caller := self._running()).statement:
            arguments = tensors_in(list(frame.f_locals.values()), self._is_tensor)
            self._made(caller, [("", x) for _, x in arguments if id(x) not in self._known])
        self._frames[frame] = _Running()
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, result: Any) -> Any:
        running = self._frames.get(frame)
        now = statements_of(frame.f_code.co_filename).get(frame.f_lineno or 0)
        if (
            running is None
            or event == "exception"
            or (event == "line" and now is running.statement)
        ):
            return self._on_event
        # Read once: Python writes this very dictionary back into the frame.
        scope = frame.f_locals
        self._finish(running, scope)
        if event == "line":
            self._begin(frame, scope)
            return self._on_event
        del self._frames[frame]
        returned = [x for _, x in tensors_in(result, self._is_tensor)]
        self._made(running, [("", x) for x in returned if id(x) not in self._known])
        self._running().reads += [self._known[id(x)] for x in returned]
        return None

    def _begin(self, frame: FrameType, scope: Any) -> None:
        statement = statements_of(frame.f_code.co_filename).get(frame.f_lineno or 0)
        names = statement.reads if statement else ()
        read = {name: scope.get(name, frame.f_globals.get(name)) for name in names}
        tensors = (id(x) for _, x in tensors_in(list(read.values()), self._is_tensor))
        reads = [self._known[key] for key in tensors if key in self._known]
        self._frames[frame] = _Running(statement, reads, read)

    def _finish(self, running: _Running, scope: Any) -> None:
        if running.statement is None:
            return
        written = [
            (name if tensor is scope[name] else "", tensor)
            for name in running.statement.writes
            for _, tensor in tensors_in(scope.get(name), self._is_tensor)
        ]
        for value in self._made(running, written):
            if value.name and value.tensor is not scope[value.name]:
                scope[value.name] = value.tensor

    def _made(self, running: _Running, tensors: list[tuple[str, Any]]) -> list[Value]:
        values = []
        for name, tensor in tensors:
            place = (running.statement and running.statement.site, name)
            self._counts[place] += 1
            before = [self._known[id(tensor)]] if id(tensor) in self._known else []
            parents, key = [*before, *running.reads], (*place, self._counts[place])
            values.append(Value(tensor, running.statement, name, parents, key, running.scope))
        self._tell(values)
        self._known.update({id(value.tensor): value for value in values})
        return values


@contextlib.contextmanager
def untraced() -> Iterator[None]:
    tracer = sys.gettrace()
    sys.settrace(None)
    try:
        yield
    finally:
        sys.settrace(tracer)
