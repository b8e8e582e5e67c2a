"""Plays the scenario through the Python binding. See players.ts."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from sayso import ActionProposal, Context, Host, Proposal, SaysoError

cli, scenario = sys.argv[1], json.loads(sys.argv[2])
handled: list[object] = []
proposal = Proposal()


def handle(tool: dict[str, Any], args: dict[str, Any], _: Context) -> object:
    handled.append(args)
    if "throws" in tool:
        raise RuntimeError(tool["throws"])
    return tool.get("returns", args)


def listing(things: list[dict[str, Any]]) -> Callable[[Context], list[dict[str, Any]]]:
    return lambda _: things


with Host(command=["node", cli]) as host:
    options = scenario["agent"]
    agent = host.agent(locale=options["locale"], time_zone=options["timeZone"], now=options["now"])
    for tool in scenario["tools"]:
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
        "run": agent.run,
        "plan": agent.plan,
        "approve": lambda _: agent.confirm(proposal, approve=True),
        "deny": lambda _: agent.confirm(proposal, approve=False),
        "approveAltered": lambda _: agent.confirm({**proposal, "digest": "altered"}, approve=True),
        "amend": lambda args: agent.amend(proposal, args),
        "choose": agent.choose,
        "undo": lambda _: agent.undo(),
        "reset": lambda _: agent.reset(),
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
