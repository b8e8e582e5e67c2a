import contextlib
import inspect
import itertools
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from ._connection import Connection, Message
from ._errors import SaysoError
from ._records import Outcome, Plan, Proposal, camel_case, outcome_of

Effect = Literal["read_only", "confirmation_required", "state_changing"]
Args = dict[str, Any]
Function = Callable[..., object]


@dataclass(frozen=True)
class Context:
    """What a tool's function is told besides its arguments."""

    cancelled: threading.Event
    """Set when the host has stopped waiting, as it does after `timeout_ms`."""
    proposal: Proposal | None = None
    """For a handler: what the person approved."""
    query: str = ""
    """For `choices`: the person's words."""


def given(**options: object) -> Message:
    """The options that were given, under the host's names."""
    return {camel_case(name): value for name, value in options.items() if value is not None}


class Agent:
    """One conversation with its tools. Make one with `Host.agent`."""

    def __init__(self, connection: Connection, options: Message) -> None:
        self._connection = connection
        self._id: int = connection.call("agent.open", options=options)["agent"]
        self._functions: dict[int, Function] = {}
        self._numbers = itertools.count(1)
        self._used_by: dict[str, set[int]] = {}
        connection.agents[self._id] = self._call_back

    def register_tool(
        self,
        name: str,
        description: str,
        parameters: Mapping[str, Any],
        handler: Callable[[Args, Context], object],
        *,
        effect: Effect | None = None,
        title: str | None = None,
        examples: Sequence[str] | None = None,
        choices: Mapping[str, Callable[[Context], Sequence[Mapping[str, Any]]]] | None = None,
        defaults: Mapping[str, Callable[[], Mapping[str, Any] | None]] | None = None,
        preview: Callable[[Args], Mapping[str, Any]] | None = None,
        reply: Callable[[Any, Args], str] | None = None,
        undo: Callable[[Any, Args, Context], object] | None = None,
        compose: Sequence[str] | None = None,
        destination: str | None = None,
        scope: str | None = None,
        timeout_ms: float | None = None,
    ) -> None:
        """Adds a tool, or replaces the one of that name. Its functions run on the thread that made the request."""
        used: set[int] = set()

        def number(role: str, function: Function) -> int:
            if not callable(function) or inspect.iscoroutinefunction(function):
                raise SaysoError("invalid_argument", f'Tool "{name}": {role} must be a function, and not async.')
            known = (number for number, other in self._functions.items() if other == function)
            found = next(known, None) or next(self._numbers)
            self._functions[found] = function
            used.add(found)
            return found

        optional: dict[str, Function | None] = {"preview": preview, "reply": reply, "undo": undo}
        groups: dict[str, Mapping[str, Function] | None] = {"choices": choices, "defaults": defaults}
        functions: Message = {"handler": number("handler", handler)}
        functions |= {role: number(role, function) for role, function in optional.items() if function is not None}
        for role, group in groups.items():
            if group:
                functions[role] = {key: number(f"{role}.{key}", function) for key, function in group.items()}
        tool = given(name=name, description=description, parameters=parameters, effect=effect, title=title)
        tool |= given(examples=examples, compose=compose, destination=destination, scope=scope, timeout_ms=timeout_ms)
        self._call("registerTool", tool=tool, functions=functions)
        self._set_used(name, used)

    def remove_tool(self, name: str) -> None:
        self._call("removeTool", name=name)
        self._set_used(name, set())

    def run(self, message: str, *, tool: str | None = None) -> Outcome:
        """`tool` skips choosing, so that the message only fills that tool's arguments."""
        return outcome_of(self._call("run", message=message, **given(tool=tool)))

    def confirm(self, proposal: Mapping[str, Any], approve: bool) -> Outcome:
        """Only `True` approves. If the tool's preview has changed, the outcome is a new proposal."""
        return outcome_of(self._call("confirm", proposal=proposal, approve=approve is True))

    def amend(self, proposal: Mapping[str, Any], args: Mapping[str, Any]) -> Outcome:
        """Replaces the proposal with one that has these arguments."""
        return outcome_of(self._call("amend", proposal=proposal, args=args))

    def choose(self, value: object) -> Outcome:
        """Answers the pending question with the value of one of its options."""
        return outcome_of(self._call("choose", value=value))

    def undo(self) -> Outcome:
        """Reverses the last request that changed anything, at once. Call it when the person asks."""
        return outcome_of(self._call("undo"))

    def propose(self, tool: str, args: Mapping[str, Any]) -> Outcome:
        """Starts a call that comes from outside. Its values are ungrounded."""
        return outcome_of(self._call("propose", tool=tool, args=args))

    def plan(self, message: str, *, tool: str | None = None) -> Plan:
        """What `run` would call. Runs no handler and changes nothing."""
        return Plan(self._call("plan", message=message, **given(tool=tool)))

    def prepare(self) -> None:
        """Loads the reader and has it read the tools, so that the first request is quick."""
        self._call("prepare")

    @property
    def history(self) -> dict[str, Any]:
        """The conversation as JSON, for `Host.agent(history=…)`."""
        return self._call("history")

    def reset(self) -> None:
        """Clears the conversation, and keeps the tools."""
        self._call("reset")

    def close(self) -> None:
        # If the host has gone, so has the agent.
        with contextlib.suppress(SaysoError):
            self._call("close")
        self._connection.agents.pop(self._id, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, method: str, /, **params: object) -> Any:
        return self._connection.call(f"agent.{method}", agent=self._id, **params)

    def _set_used(self, name: str, numbers: set[int]) -> None:
        """Lets go of the functions that no tool has any more."""
        before = self._used_by.get(name, set())
        self._used_by[name] = numbers
        for number in before.difference(*self._used_by.values()):
            del self._functions[number]

    def _call_back(self, method: str, params: Message, cancelled: threading.Event) -> object:
        function, args, proposal = self._functions[params["function"]], params["args"], params.get("proposal")
        match method:
            case "tool.handler":
                return function(args, Context(cancelled, proposal and Proposal(proposal)))
            case "tool.choices":
                return function(Context(cancelled, query=args["query"]))
            case "tool.preview":
                return function(args)
            case "tool.reply":
                return function(params.get("result"), args)
            case "tool.undo":
                return function(params.get("result"), args, Context(cancelled))
            case "tool.defaults":
                return function()
        raise NotImplementedError(f"This binding does not know {method}.")
