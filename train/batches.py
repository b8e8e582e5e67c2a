"""Lessons from train/lessons/, and their layout as tensors."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import numpy as np
import torch
from model import FLAGS, LIKENESSES, PAIR_FEATURES, Meetings
from torch import Tensor

ROOT = Path(__file__).resolve().parent.parent
LINE = 32


class Rows(TypedDict):
    vectors: list[int]
    flags: list[int]
    groups: list[int]


class Tool(Rows):
    parts: list[int]


class Target(TypedDict):
    row: int
    values: list[tuple[int, int, int]]


class Message(Rows):
    links: dict[str, list[list[float]]]
    cuts: list[int]
    kind: int
    chooses: bool
    gold: int
    continued: int
    targets: NotRequired[list[Target]]
    roles: NotRequired[list[int]]


class Lesson(TypedDict):
    passages: list[list[int]]
    vectors: list[tuple[int, int, int]]
    tools: list[Tool]
    offered: int
    messages: list[Message]
    # What the numbers were made from, as the TypeScript reader takes it.
    inputs: dict[str, Any]


# A message, a tool and the links between them.
Pair = tuple[Message, Tool, list[list[float]]]


def lessons(script: str, vocabulary: Path, first: int, last: int, *options: str) -> Iterator[Any]:
    node = ["node", "--import", "tsx", script, "--vocabulary", str(vocabulary)]
    command = [*node, "--from", str(first), "--to", str(last), *options]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield from map(json.loads, process.stdout)
        except GeneratorExit:
            process.kill()
            raise
    if process.returncode:
        raise SystemExit("The lessons could not be made.")


def rounded(count: int, step: int) -> int:
    """PyTorch compiles a kernel for each new shape, which takes longer than running it. So shapes are kept few."""
    return -(-count // step) * step


def packed(passages: list[list[int]]) -> tuple[Tensor, list[int]]:
    """Lines of pieces, positions and passage numbers with little padding, and where each passage starts."""
    width = rounded(max(map(len, passages)), LINE)
    used: list[int] = []
    starts = [0] * len(passages)
    for i in sorted(range(len(passages)), key=lambda i: -len(passages[i])):
        line = next((line for line, count in enumerate(used) if count + len(passages[i]) <= width), len(used))
        if line == len(used):
            used.append(0)
        starts[i] = line * width + used[line]
        used[line] += len(passages[i])
    lines = np.zeros((3, rounded(len(used), 2 if width == LINE else 1) * width), np.int64)
    for i, (start, pieces) in enumerate(zip(starts, passages, strict=True)):
        lines[:, start : start + len(pieces)] = [pieces, range(len(pieces)), [i + 1] * len(pieces)]
    return torch.from_numpy(lines).unflatten(1, (-1, width)), starts


def size_of(pair: Pair) -> int:
    return len(pair[0]["vectors"]) + len(pair[1]["vectors"])


def meetings_of(pairs: list[Pair], dtype: torch.dtype) -> Meetings:
    """`pairsOf` in worker/reader/pairs.ts makes the same features."""
    size = rounded(max(map(size_of, pairs)), 8)
    rows = np.zeros((3, len(pairs), size), np.int64)
    features = np.zeros((len(pairs), PAIR_FEATURES - 1, size, size), np.float32)
    for i, pair in enumerate(pairs):
        message, tool, links = pair
        rows[:, i, : size_of(pair)] = [
            message["vectors"] + tool["vectors"],
            message["flags"] + tool["flags"],
            message["groups"] + tool["groups"],
        ]
        if links:
            table = np.array(links, np.float32)
            term, item = table[:, 0].astype(int), table[:, 1].astype(int) + len(message["vectors"])
            features[i, : LIKENESSES - 1, term, item] = features[i, : LIKENESSES - 1, item, term] = table[:, 2:]
    vectors, flags, groups = rows
    at = np.arange(size)
    is_item = at >= np.array([len(message["vectors"]) for message, _, _ in pairs])[:, None]
    source, target = is_item[:, :, None], is_item[:, None]
    terms, step = ~source & ~target, at[None] - at[:, None]
    together = (groups[:, :, None] == groups[:, None]) & (groups[:, None] > 0)
    relations = [together & source & target, together & terms, terms, ~source & target, source & ~target]
    relations += [terms & (step == offset) for offset in (-2, -1, 1, 2)]
    relations += [terms & (step < 0), terms * (1 / (1 + abs(step) / 3))]
    for feature, relation in enumerate(relations, LIKENESSES - 1):
        features[:, feature] = relation
    return Meetings(
        vectors=torch.from_numpy(vectors),
        is_item=torch.from_numpy(is_item),
        is_padding=torch.from_numpy(at >= np.array([size_of(pair) for pair in pairs])[:, None]),
        flags=torch.from_numpy(flags[..., None] >> np.arange(FLAGS) & 1).to(dtype),
        pairs=torch.from_numpy(features).to(dtype),
    )
