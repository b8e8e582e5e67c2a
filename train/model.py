"""The reader: a BERT encoder, and a small stack in which a message's terms meet one tool's parts.

worker/reader/ runs the same arithmetic in TypeScript.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, HEADS, LAYERS = 384, 12, 12
MEETING_WIDTH, MEETING_HEADS, MEETING_LAYERS = 256, 8, 3
PAIR_FEATURES = 16
# The first pair features compare a term with an item: by meaning, then in the four ways of links.ts.
LIKENESSES = 5
FLAGS = 32
# Where a value starts, where it ends, what is inside it, and which option its words mean.
EDGES = 4
# The lowest layers know words rather than tasks. Leaving them alone makes training a fifth faster.
FROZEN_LAYERS = 3
DROPOUT = 0.05


def split_heads(qkv: Tensor, heads: int) -> tuple[Tensor, ...]:
    return qkv.unflatten(-1, (3, heads, -1)).permute(2, 0, 3, 1, 4).unbind()


def attend(qkv: Tensor, heads: int, bias: Tensor) -> Tensor:
    query, key, value = split_heads(qkv, heads)
    weights = (query @ key.mT * query.shape[-1] ** -0.5 + bias).softmax(-1)
    return (weights @ value).transpose(1, 2).flatten(2)


class Embeddings(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary, WIDTH)
        self.positions = nn.Embedding(512, WIDTH)
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)

    def forward(self, pieces: Tensor, positions: Tensor) -> Tensor:
        return self.norm(self.words(pieces) + self.positions(positions))


class Layer(nn.Module):
    def __init__(self, width: int, hidden: int, eps: float) -> None:
        super().__init__()
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, hidden), nn.Linear(hidden, width)
        self.norm1, self.norm2 = nn.LayerNorm(width, eps=eps), nn.LayerNorm(width, eps=eps)

    def feed_forward(self, x: Tensor) -> Tensor:
        return self.down(functional.gelu(self.up(x)))


class EncoderLayer(Layer):
    def __init__(self) -> None:
        super().__init__(WIDTH, 4 * WIDTH, 1e-12)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        x = self.norm1(x + self.out(attend(self.qkv(x), HEADS, mask)))
        return self.norm2(x + self.feed_forward(x))


class MeetingLayer(Layer):
    def __init__(self) -> None:
        super().__init__(MEETING_WIDTH, 2 * MEETING_WIDTH, 1e-5)
        self.bias = nn.Linear(PAIR_FEATURES, MEETING_HEADS)
        with torch.no_grad():
            # Heads start out different, and drawn to what is alike.
            self.bias.weight.normal_(0, 1.5)
            self.bias.weight[:, :LIKENESSES].abs_()
            self.out.weight.mul_(0.5)
            self.down.weight.mul_(0.5)

    def forward(self, x: Tensor, pairs: Tensor, mask: Tensor) -> Tensor:
        bias = (self.bias.weight @ pairs.flatten(2)).unflatten(2, pairs.shape[2:]) + mask
        x = x + self.out(attend(self.qkv(self.norm1(x)), MEETING_HEADS, bias))
        return x + self.feed_forward(self.norm2(x))


@dataclass
class Meetings:
    """Groups of rows, padded to one length: a message, its terms, and then a tool's items."""

    vectors: Tensor
    is_item: Tensor
    is_padding: Tensor
    flags: Tensor
    # [group, feature, from, to], for all the pair features but the cosine.
    pairs: Tensor


class Reader(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.embeddings = Embeddings(vocabulary).requires_grad_(False)
        self.encoder = nn.ModuleList(EncoderLayer().requires_grad_(i >= FROZEN_LAYERS) for i in range(LAYERS))
        # From a message alone: whether it asks for anything, its kind, and where a second request begins.
        self.alone = nn.Linear(WIDTH, 32)
        # The scale and offset of the cosine with a tool, and the gain from a nearer example, field or option.
        self.nearness = nn.Parameter(torch.tensor([2.0, 0.3, 0.9, 0.3, 0.5]))
        self.term_in, self.item_in = nn.Linear(WIDTH, MEETING_WIDTH), nn.Linear(WIDTH, MEETING_WIDTH)
        # A row for each term flag, each item flag, and each likeness at its greatest for a term and for an item.
        self.features = nn.Parameter(torch.randn(2 * (FLAGS + LIKENESSES), MEETING_WIDTH) * 0.25)
        self.meeting = nn.ModuleList(MeetingLayer() for _ in range(MEETING_LAYERS))
        self.meeting_norm = nn.LayerNorm(MEETING_WIDTH)
        self.hidden, self.own = nn.Linear(MEETING_WIDTH, MEETING_WIDTH), nn.Linear(MEETING_WIDTH, 32)
        self.query, self.key = nn.Linear(MEETING_WIDTH, MEETING_WIDTH), nn.Linear(MEETING_WIDTH, MEETING_WIDTH)
        self.lexical = nn.Parameter(torch.tensor([[0.5] * EDGES, *[[0.5, 0.5, 0.5, 2.0]] * (LIKENESSES - 1)]))

    def encode(self, pieces: Tensor, positions: Tensor, passages: Tensor) -> Tensor:
        """Several passages share each line, and do not see each other."""
        x = self.embeddings(pieces, positions)
        mask = torch.where(passages[:, None, :, None] == passages[:, None, None], 0, -1e4).to(x.dtype)
        for layer in self.encoder:
            x = layer(x, mask)
        return x.flatten(0, 1)

    def near(self, cosines: Tensor) -> Tensor:
        """From the greatest cosine with each part of a tool, last in `cosines`."""
        weights, tool = self.nearness.float(), cosines[..., :1]
        gain = (cosines[..., 1:] - tool).relu() @ weights[2:]
        return 10 * weights[0] * (tool[..., 0] + gain - weights[1])

    def inputs(self, units: Tensor) -> Tensor:
        """Each unit vector as a term, and then each as an item."""
        scaled = functional.dropout(units * WIDTH**0.5, DROPOUT, self.training)
        return torch.cat([self.term_in(scaled), self.item_in(scaled)])

    def meet(self, units: Tensor, inputs: Tensor, groups: Meetings) -> tuple[Tensor, Tensor]:
        """Returns each row's state, and the pair features."""
        rows = functional.embedding(groups.vectors, units)
        pairs = torch.cat([2 * (rows @ rows.mT)[:, None], groups.pairs], 1)
        is_across = groups.is_item[:, :, None] != groups.is_item[:, None]
        counts = is_across & ~groups.is_padding[:, None]
        greatest = (pairs[:, :LIKENESSES].detach() * counts[:, None]).amax(-1).mT
        features = torch.cat([groups.flags, greatest], -1)
        is_item = groups.is_item[..., None]
        x = functional.embedding(groups.vectors + groups.is_item * len(units), inputs)
        x = x + torch.cat([features * ~is_item, features * is_item], -1) @ self.features
        mask = torch.where(groups.is_padding, -1e4, 0)[:, None, None].to(x.dtype)
        for layer in self.meeting:
            x = layer(x, pairs, mask)
        return self.meeting_norm(x), pairs

    def scores(self, states: Tensor) -> Tensor:
        """Each row's own scores. Their layout is in losses.py."""
        return self.own(functional.gelu(self.hidden(states))).float()

    def edges(self, states: Tensor, pairs: Tensor) -> Tensor:
        """[group, edge, item, term]"""
        query, key = (linear(states).unflatten(-1, (EDGES, -1)).transpose(1, 2) for linear in (self.query, self.key))
        lexical = (self.lexical.T @ pairs[:, :LIKENESSES].flatten(2)).unflatten(2, pairs.shape[2:])
        return (query @ key.mT).float() * query.shape[-1] ** -0.5 + lexical.float()


def from_bert(bert: dict[str, Tensor]) -> Reader:
    """A reader whose encoder has a BERT checkpoint's weights, and whose heads are new."""
    words = bert["embeddings.word_embeddings.weight"]
    tensors = {
        "embeddings.words.weight": words,
        "embeddings.positions.weight": bert["embeddings.position_embeddings.weight"]
        + bert["embeddings.token_type_embeddings.weight"][0],
    }
    sources = {
        "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
        "out": ["attention.output.dense"],
        "norm1": ["attention.output.LayerNorm"],
        "up": ["intermediate.dense"],
        "down": ["output.dense"],
        "norm2": ["output.LayerNorm"],
    }
    for kind in ("weight", "bias"):
        tensors[f"embeddings.norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
        for i in range(LAYERS):
            for name, parts in sources.items():
                joined = torch.cat([bert[f"encoder.layer.{i}.{part}.{kind}"] for part in parts])
                tensors[f"encoder.{i}.{name}.{kind}"] = joined
    reader = Reader(len(words))
    reader.load_state_dict(tensors, strict=False)
    return reader
