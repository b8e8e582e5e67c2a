"""What is particular to Python. bindings/scenario covers the outcomes. SAYSO_CLI is the path of the built cli.js."""

import datetime
import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from sayso import Agent, Context, Host, Proposal, SaysoError

COMMAND = ["node", os.environ["SAYSO_CLI"]]
SCHEMA = {"type": "object", "properties": {"minutes": {"type": "integer", "minimum": 1}}, "required": ["minutes"]}
GREETING = """read line; echo '{"jsonrpc":"2.0","id":1,"result":{"protocol":1,"release":"0"}}'"""


def is_running(pid: int) -> bool:
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def propose(agent: Agent, handler: Any, **options: Any) -> Proposal:
    agent.register_tool("set_timer", "Start a countdown timer.", SCHEMA, handler, effect="state_changing", **options)
    outcome = agent.propose("set_timer", {"minutes": 18})
    assert outcome.kind == "action_proposal"
    return outcome.proposal


class Case(unittest.TestCase):
    @contextmanager
    def fails(self, code: str, message: str = "") -> Iterator[None]:
        with self.assertRaisesRegex(SaysoError, message) as caught:
            yield
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).code, code)


class Agents(Case):
    host: Host

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.host = cls.enterClassContext(Host(COMMAND, folder=folder, embedder=folder))

    def setUp(self) -> None:
        self.agent = self.enterContext(self.host.agent())

    def test_a_proposal_survives_json_but_not_a_change(self) -> None:
        seen: list[Context] = []
        proposal = propose(self.agent, lambda _, context: seen.append(context))
        with self.fails("confirmation", '"arguments" was altered'):
            self.agent.confirm({**proposal, "arguments": {"minutes": 99}}, True)
        self.assertEqual(self.agent.confirm(json.loads(json.dumps(proposal)), True).kind, "answer")
        self.assertEqual([context.proposal for context in seen], [proposal])
        self.assertEqual((proposal.expires_at, proposal.summary), (proposal["expiresAt"], None))

    def test_only_true_approves(self) -> None:
        truthy: Any = "no"
        self.assertEqual(self.agent.confirm(propose(self.agent, print), truthy).code, "denied")

    def test_preview_reply_and_defaults(self) -> None:
        self.agent.register_tool(
            "set_timer",
            "Start a countdown timer.",
            SCHEMA,
            lambda args, _: {"day": datetime.date(2026, 5, 1)},
            effect="state_changing",
            defaults={"minutes": lambda: {"value": 7, "label": "the usual"}},
            preview=lambda args: {"summary": f"Ring in {args['minutes']}"},
            reply=lambda result, args: f"{args['minutes']} on {result['day']}",
        )
        outcome = self.agent.run("Start a timer.", tool="set_timer")
        assert outcome.kind == "action_proposal"
        self.assertEqual(outcome.proposal.summary, "Ring in 7")
        self.assertEqual(self.agent.confirm(outcome.proposal, True).text, "7 on 2026-05-01")
        self.assertEqual(self.host.agent(history=self.agent.history).history, self.agent.history)

    def test_a_handler_may_call_the_host(self) -> None:
        memory = self.host.memory
        self.agent.confirm(propose(self.agent, lambda args, _: memory.remember("Чай в шкафу")), True)
        backup = memory.export()
        (found,) = memory.search("чай", limit=1)["results"]
        self.assertEqual(memory.forget(node_ids=[found["nodeId"]]), {"deleted": 1})
        self.assertEqual(memory.import_(backup)["created"], 1)

    def test_bad_input(self) -> None:
        async def waits(*_: object) -> None: ...

        with self.fails("invalid_argument", "not async"):
            propose(self.agent, waits)
        with self.fails("invalid_schema"):
            self.agent.register_tool("a", "b", {"type": "thing"}, print, effect="read_only")
        with self.fails("invalid_argument", "Only JSON"):
            self.agent.choose(float("nan"))
        with self.fails("limit"):
            self.agent.run("x" * 500_000)
        outcome = self.agent.confirm(propose(self.agent, lambda *_: object()), True)
        self.assertRegex(outcome.calls[0].error or "", "ran, but its result is not JSON")
        proposal = propose(self.agent, print)
        self.agent.remove_tool("set_timer")
        with self.fails("lapsed"):
            self.agent.confirm(proposal, True)
        self.agent.close()
        with self.fails("closed"):
            self.agent.run("Hello")

    def test_a_slow_handler_hears_of_its_timeout(self) -> None:
        heard: list[bool] = []
        proposal = propose(self.agent, lambda _, context: heard.append(context.cancelled.wait(20)), timeout_ms=300)
        self.assertEqual((self.agent.confirm(proposal, True).code, heard), ("tool_failed", [True]))

    def test_an_interrupt_cancels_the_request(self) -> None:
        proposal = propose(self.agent, lambda *_: signal.raise_signal(signal.SIGINT))
        with self.assertRaises(KeyboardInterrupt):
            self.agent.confirm(proposal, True)
        self.assertEqual(self.agent.confirm(propose(self.agent, lambda *_: "again"), True).calls[0].result, "again")


class Processes(Case):
    def test_a_missing_command_or_node(self) -> None:
        with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, PATH=folder):
            with self.fails("runtime", "Could not start 'sayso'.*needs Node"):
                Host()
            script = Path(folder, "sayso")
            script.write_text("#!/usr/bin/env node\n")
            script.chmod(0o755)
            with self.fails("runtime", "exit status 127.*needs Node"):
                Host()

    def test_a_program_that_is_no_host(self) -> None:
        with self.fails("runtime", "wrote b'hello.*not JSON-RPC"):
            Host(["sh", "-c", "echo hello; sleep 60"])
        with mock.patch("sayso._connection.HANDSHAKE_SECONDS", 0.1), self.fails("runtime", "did not answer"):
            Host(["sh", "-c", "sleep 60"])

    def test_a_host_that_is_killed_during_a_request(self) -> None:
        with Host(COMMAND) as host:
            agent = host.agent()
            proposal = propose(agent, lambda *_: os.kill(host.pid, signal.SIGKILL))
            for _ in range(2):
                with self.fails("runtime", "ended with signal 9"):
                    agent.confirm(proposal, True)
            self.assertRaises(ProcessLookupError, os.kill, host.pid, 0)

    def test_a_broken_pipe(self) -> None:
        for script, cause in [
            (GREETING.replace(";", "; exec <&-;"), "closed its input"),
            (f"{GREETING}; exec >&-", "closed its output"),
        ]:
            host = Host(["sh", "-c", f"{script}; sleep 60"])
            with self.fails("runtime", cause):
                host.agent()
            self.assertFalse(is_running(host.pid))

    def test_closing_from_another_thread_ends_a_waiting_call(self) -> None:
        host = Host(["sh", "-c", f"{GREETING}; read line; read line"])
        closer = threading.Timer(0.2, host.close)
        closer.start()
        with self.fails("closed"):
            host.agent()
        closer.join()
        self.assertFalse(is_running(host.pid))

    def test_the_host_ends_when_python_is_killed(self) -> None:
        code = f"import os, sayso; host = sayso.Host({COMMAND}); print(host.pid, flush=True); os.kill(os.getpid(), 9)"
        pid = int(subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE).stdout)
        deadline = time.monotonic() + 20
        while is_running(pid) and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertFalse(is_running(pid))
