"""The examiner: a DeBERTa-v3 encoder that gives each piece of an answer its marks, and what it learns from.

worker/examiner/ and worker/reader/wasm/layers.ts run the same arithmetic in TypeScript.
"""

import math
from collections import Counter
from functools import cache
from typing import TypedDict

import torch
from batches import rounded
from model import WIDTH, Layer
from torch import Tensor, nn
from torch.nn import functional

HEADS, LAYERS = 6, 12
EPSILON = 1e-7
# Distances up to half of this have a bucket each. Longer ones share, by their logarithm.
BUCKETS = 256
MARKS = ["unsupported", "unoffered", "doubt", "request", "total", "unspent", "ticket", "secret"]
# These are of whole lines, so every piece of a line teaches the same.
OF_LINES = {"doubt", "request"}
FROZEN_LAYERS = 2
DROPOUT = 0.1


class Example(TypedDict):
    ids: list[int]
    lines: list[int]
    labels: list[list[int]]
    inputs: dict[str, str]


@cache
def buckets_of(length: int) -> Tensor:
    """The row of the table for each distance from query to key, from `length` down to `1 - length`."""
    distance, near = torch.arange(length, -length, -1), BUCKETS // 2
    far = ((distance.abs().clamp_min(near) / near).log() / math.log(511 / near) * (near - 1)).ceil() + near
    return (torch.where(distance.abs() <= near, distance, far.long() * distance.sign()) + BUCKETS).clamp(0, 511)


def by_place(scores: Tensor) -> Tensor:
    """Turns [row, length + column - row] into [row, column], by reading it with a shorter stride."""
    length = scores.shape[-2]
    return scores.flatten(-2)[..., length:].unflatten(-1, (length, 2 * length - 1))[..., :length]


class ExaminerLayer(Layer):
    def __init__(self) -> None:
        super().__init__(WIDTH, 4 * WIDTH, EPSILON)

    def forward(self, x: Tensor, distances: Tensor, lengths: list[int]) -> Tensor:
        """`x` holds the rows of each window in turn, padded as `rounded` pads them."""
        sizes = [rounded(length, 16) for length in lengths]
        # Not through the layer itself, whose inputs `record_inputs` takes for rows of text.
        places = functional.linear(distances, self.qkv.weight[: 2 * WIDTH], self.qkv.bias[: 2 * WIDTH])
        mixed = []
        *windows, padding = self.qkv(x).split([*sizes, len(x) - sum(sizes)])
        for rows, length in zip(windows, lengths, strict=True):
            query, key, value = rows.unflatten(-1, (3, HEADS, -1)).permute(1, 2, 0, 3).unbind()
            buckets = buckets_of(len(rows))
            place_key = places[buckets, WIDTH:].unflatten(-1, (HEADS, -1)).permute(1, 2, 0)
            place_query = places[buckets.flip(0).roll(1), :WIDTH].unflatten(-1, (HEADS, -1)).permute(1, 2, 0)
            scores = query @ key.mT + by_place(query @ place_key) + by_place(key @ place_query).mT
            mask = (torch.arange(len(rows)) >= length).to(x.dtype) * -1e4
            weights = (scores * (3 * query.shape[-1]) ** -0.5 + mask).softmax(-1)
            mixed.append((weights @ value).transpose(0, 1).flatten(1))
        attended = self.out(torch.cat([*mixed, padding[:, :WIDTH]]))
        x = self.norm1(x + attended)
        return self.norm2(x + self.feed_forward(x))


class Examiner(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        words, norm = nn.Embedding(vocabulary, WIDTH), nn.LayerNorm(WIDTH, eps=EPSILON)
        self.embeddings = nn.ModuleDict({"words": words, "norm": norm})
        self.distances = nn.Embedding(2 * BUCKETS, WIDTH)
        self.encoder = nn.ModuleList(ExaminerLayer() for _ in range(LAYERS))
        self.marks = nn.Linear(WIDTH, len(MARKS))

    def states(self, windows: list[list[int]]) -> list[Tensor]:
        ids = [piece for window in windows for piece in window + [0] * (-len(window) % 16)]
        x = self.embeddings["norm"](self.embeddings["words"](torch.tensor(ids + [0] * (-len(ids) % 64))))
        for layer in self.encoder:
            x = layer(x, self.distances.weight, [len(window) for window in windows])
        sizes = [rounded(len(window), 16) for window in windows]
        return [rows[: len(window)] for rows, window in zip(x[: sum(sizes)].split(sizes), windows, strict=True)]

    def forward(self, examples: list[Example]) -> list[Tensor]:
        """The odds of each mark, for the pieces of each answer."""
        states = self.states([example["ids"] for example in examples])
        answers = [rows[-len(example["lines"]) - 1 : -1] for rows, example in zip(states, examples, strict=True)]
        odds = self.marks(functional.dropout(torch.cat(answers), DROPOUT, self.training)).float()
        return list(odds.split([len(rows) for rows in answers]))


def from_deberta(base: dict[str, Tensor], kept: list[int]) -> Examiner:
    """`kept` lists the pieces of the base model's vocabulary that ours has."""
    given = {name.removeprefix("deberta."): tensor for name, tensor in base.items()}
    norm = given["encoder.LayerNorm.weight"], given["encoder.LayerNorm.bias"]
    ours = {
        "embeddings.words.weight": given["embeddings.word_embeddings.weight"][kept],
        "distances.weight": functional.layer_norm(given["encoder.rel_embeddings.weight"], (WIDTH,), *norm, EPSILON),
        "marks.weight": torch.zeros(len(MARKS), WIDTH),
        "marks.bias": torch.full((len(MARKS),), -2.0),
    }
    names = {
        "out": "attention.output.dense",
        "norm1": "attention.output.LayerNorm",
        "up": "intermediate.dense",
        "down": "output.dense",
        "norm2": "output.LayerNorm",
    }
    for part in ("weight", "bias"):
        ours[f"embeddings.norm.{part}"] = given[f"embeddings.LayerNorm.{part}"]
        for i in range(LAYERS):
            theirs = f"encoder.layer.{i}"
            three = [given[f"{theirs}.attention.self.{each}_proj.{part}"] for each in ("query", "key", "value")]
            ours[f"encoder.{i}.qkv.{part}"] = torch.cat(three)
            ours |= {f"encoder.{i}.{name}.{part}": given[f"{theirs}.{other}.{part}"] for name, other in names.items()}
    examiner = Examiner(len(kept))
    examiner.load_state_dict(ours)
    for frozen in (examiner.embeddings, examiner.distances, examiner.encoder[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    return examiner


def lesson_loss(examiner: Examiner, examples: list[Example], tally: Counter[str]) -> Tensor:
    """Each piece's marks, and whether each line has an unsupported piece at all, which is what the gate asks."""
    odds = torch.cat(examiner(examples))
    labels = torch.tensor([row for example in examples for row in example["labels"]])
    lines = torch.tensor([100 * i + line for i, example in enumerate(examples) for line in example["lines"]])
    weights = (labels >= 0) * torch.tensor([0.03 if name in OF_LINES else 0.15 for name in MARKS])
    loss = odds.new_zeros(())
    for line in lines.unique():
        for mark, name in enumerate(MARKS):
            own = (lines == line) & (labels[:, mark] >= 0)
            if not own.any():
                continue
            is_marked = labels[own, mark].max()
            score = odds[own, mark].mean() if name in OF_LINES else odds[own, mark].max()
            tally[name] += 1
            tally[f"{name} right"] += int((score > 0) == is_marked)
            if name == "unsupported":
                loss = loss + functional.binary_cross_entropy_with_logits(score, is_marked.float())
                # Where a fault begins and ends is a matter of taste.
                weights[own & (labels[:, mark] == 0), mark] *= 0.3 if is_marked else 1
    tally["whole"] += len(lines.unique())
    return loss + functional.binary_cross_entropy_with_logits(
        odds, labels.clamp_min(0).float(), weights, reduction="sum"
    )
