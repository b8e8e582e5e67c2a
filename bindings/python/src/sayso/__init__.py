"""Sayso's agent from Python. The engine and its rules run in `sayso serve`, and your handlers run here."""

from ._agent import Agent, Context, Effect
from ._errors import ErrorCode, SaysoError
from ._host import Host, Memory
from ._records import (
    ActionProposal,
    Alternative,
    Answer,
    Call,
    Choice,
    Executed,
    Missing,
    Outcome,
    Plan,
    Proposal,
    Question,
    Stopped,
)

__all__ = [
    "ActionProposal",
    "Agent",
    "Alternative",
    "Answer",
    "Call",
    "Choice",
    "Context",
    "Effect",
    "ErrorCode",
    "Executed",
    "Host",
    "Memory",
    "Missing",
    "Outcome",
    "Plan",
    "Proposal",
    "Question",
    "SaysoError",
    "Stopped",
]
