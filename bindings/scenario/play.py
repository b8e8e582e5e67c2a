"""Plays steps through the Python binding. See players.ts."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from sayso import ActionProposal, Agent, Context, Host, Proposal, SaysoError

host: Host
agent: Agent
handled: list[object] = []
proposal = Proposal()


def handle(tool: dict[str, Any], args: dict[str, Any], _: Context) -> object:
    handled.append(args)
    if "throws" in tool:
        raise RuntimeError(tool["throws"])
    return tool.get("returns", args)


def listing(things: list[dict[str, Any]]) -> Callable[[Context], list[dict[str, Any]]]:
    return lambda _: things


def open_host(options: dict[str, Any]) -> None:
    global host, agent
    host = Host(command=["node", sys.argv[1]], **options.get("host", {}))
    wanted = options["agent"]
    agent = host.agent(locale=wanted["locale"], time_zone=wanted["timeZone"], now=wanted["now"])


def register(tool: dict[str, Any]) -> None:
    agent.register_tool(
        tool["name"],
        tool["description"],
        tool["parameters"],
        partial(handle, tool),
        effect=tool["effect"],
        undo=(lambda _, args, __: handled.append(args)) if tool.get("undoable") else None,
        choices={name: listing(things) for name, things in tool.get("lists", {}).items()},
    )


steps: dict[str, Callable[[Any], object]] = {
    "open": open_host,
    "close": lambda _: host.close(),
    "register": register,
    "prepare": lambda _: agent.prepare(),
    "run": lambda message: agent.run(message),
    "plan": lambda message: agent.plan(message),
    "approve": lambda _: agent.confirm(proposal, approve=True),
    "deny": lambda _: agent.confirm(proposal, approve=False),
    "approveAltered": lambda _: agent.confirm({**proposal, "digest": "altered"}, approve=True),
    "amend": lambda args: agent.amend(proposal, args),
    "choose": lambda value: agent.choose(value),
    "undo": lambda _: agent.undo(),
    "reset": lambda _: agent.reset(),
    "memory": lambda call: host.memory.call(**call),
}

for line in sys.stdin:
    step = json.loads(line)
    handled.clear()
    start = time.perf_counter()
    try:
        outcome = steps[step["do"]](step.get("with"))
        if isinstance(outcome, ActionProposal):
            proposal = outcome.proposal
        end = {"gives": outcome}
    except SaysoError as error:
        end = {"fails": error.code, "message": str(error)}
    print(json.dumps({"ms": 1000 * (time.perf_counter() - start), "handled": len(handled), **end}), flush=True)
