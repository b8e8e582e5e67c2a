"""Rounds matrices to the panels that the kernels read. wasm/blocks.ts and wasm/weights.ts define the format."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

PANEL_ROWS = 8
BLOCK = 64
# The longest that half a block may be, or the kernels' 16-bit totals could overflow.
WEIGHT_LENGTH = 152
# Added to the inputs' variances, as a share of their mean, so that we do not trust the sample too far.
DAMPING = 0.03


@dataclass
class Rounded:
    """A weight is its code, times its block's share, times its row's scale."""

    codes: Tensor
    shares: Tensor
    scales: Tensor

    def floats(self) -> Tensor:
        return self.codes * (self.shares * self.scales[:, None]).repeat_interleave(BLOCK, 1)


def rotate(rows: Tensor) -> Tensor:
    """The Hadamard transform of each block, which spreads an outlier over all 64. Doing it twice multiplies by 64."""
    signs = torch.ones(1, 1, dtype=rows.dtype)
    while len(signs) < BLOCK:
        signs = torch.kron(torch.tensor([[1, 1], [1, -1]], dtype=rows.dtype), signs)
    return (rows.reshape(-1, BLOCK) @ signs).reshape(rows.shape)


def round_table(table: Tensor, bits: int) -> Rounded:
    """To the nearest code, for rows that are looked up and never multiplied."""
    needed = table.reshape(len(table), -1, BLOCK).abs().amax(2) / (_largest(bits) + 0.49)
    scales = (needed.amax(1) / 255).clamp_min(1e-20)
    shares = (needed / scales[:, None]).ceil().clamp(1, 255)
    return Rounded((table / (shares * scales[:, None]).repeat_interleave(BLOCK, 1)).round(), shares, scales)


def round_matrix(matrix: Tensor, covariance: Tensor, bits: int) -> Rounded:
    """GPTQ: columns are rounded in turn, and later ones make up for the error on inputs of this covariance."""
    damped = covariance + torch.eye(len(covariance)) * covariance.diag().mean() * DAMPING
    spread = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(damped)), upper=True).float()
    # Twice what is needed now, as blocks change before their turn comes.
    scales = (_step_for(matrix.reshape(-1, BLOCK), bits).view(len(matrix), -1).amax(1) / 128).clamp_min(1e-20)
    columns = matrix.T.clone(memory_format=torch.contiguous_format)
    codes, shares = [], []
    for start in range(0, len(columns), BLOCK):
        block, rest = slice(start, start + BLOCK), slice(start + BLOCK, None)
        share = (_step_for(columns[block].T, bits) / scales).ceil().clamp_min(1)
        while True:
            rounded, errors = _round_block(columns[block], spread[block, block], share * scales, bits)
            too_long = _longer_half(rounded.T) > WEIGHT_LENGTH
            if not too_long.any():
                break
            share += too_long
        columns[rest] -= spread[block, rest].T @ errors
        codes.append(rounded)
        shares.append(share)
    return Rounded(torch.cat(codes).T, torch.stack(shares, 1), scales)


def _round_block(columns: Tensor, spread: Tensor, steps: Tensor, bits: int) -> tuple[Tensor, Tensor]:
    columns, codes, errors = columns.clone(), torch.empty_like(columns), torch.empty_like(columns)
    for at in range(BLOCK):
        codes[at] = (columns[at] / steps).round().clamp(-_largest(bits), _largest(bits))
        errors[at] = (columns[at] - codes[at] * steps) / spread[at, at]
        columns[at + 1 :] -= spread[at, at + 1 :, None] * errors[at]
    return codes, errors


def _largest(bits: int) -> int:
    return (1 << bits - 1) - 1


def _longer_half(blocks: Tensor) -> Tensor:
    return blocks.reshape(-1, BLOCK // 4, 2, 2).square().sum((1, 3)).amax(1).sqrt()


def _step_for(blocks: Tensor, bits: int) -> Tensor:
    return torch.maximum(blocks.abs().amax(1) / (_largest(bits) + 0.49), _longer_half(blocks) / (WEIGHT_LENGTH - 2))


def _panel_type(columns: int, bits: int) -> np.dtype[np.void]:
    block = np.dtype([("shares", "u1", PANEL_ROWS), ("planes", "u1", (4, bits, 16))])
    return np.dtype([("scales", "<f4", PANEL_ROWS), ("blocks", block, (columns // BLOCK,))])


def to_panels(rounded: Rounded, bits: int) -> bytes:
    rows, columns = rounded.codes.shape
    count = -(-rows // PANEL_ROWS)

    def by_panel(values: Tensor) -> Tensor:
        padding = values.new_zeros(-rows % PANEL_ROWS, *values.shape[1:])
        return torch.cat([values, padding]).view(count, PANEL_ROWS, *values.shape[1:])

    steps = (
        (by_panel(rounded.codes) + _largest(bits) + 1).byte().view(count, PANEL_ROWS, -1, 16, 4).permute(0, 2, 3, 1, 4)
    )
    panels = np.zeros(count, _panel_type(columns, bits))
    panels["scales"] = by_panel(rounded.scales).numpy()
    panels["blocks"]["shares"] = by_panel(rounded.shares).byte().transpose(1, 2).numpy()
    panels["blocks"]["planes"] = _transpose_bits(steps.reshape(count, -1, 4, 8, 16), bits).numpy()
    return panels.tobytes()


def from_panels(stored: bytes, rows: int, columns: int, bits: int) -> Rounded:
    panels = np.frombuffer(stored, _panel_type(columns, bits))
    vectors = _transpose_bits(torch.from_numpy(panels["blocks"]["planes"].copy()), 8)
    codes = vectors.reshape(len(panels), -1, 16, PANEL_ROWS, 4).permute(0, 3, 1, 2, 4).reshape(-1, columns)
    shares = torch.from_numpy(panels["blocks"]["shares"].copy()).transpose(1, 2).flatten(0, 1)
    scales = torch.from_numpy(panels["scales"].copy()).flatten()
    return Rounded(codes[:rows].float() - _largest(bits) - 1, shares[:rows].float(), scales[:rows])


def _transpose_bits(vectors: Tensor, count: int) -> Tensor:
    """Bit `i` of output vector `j` is bit `j` of input vector `i`."""
    places = torch.arange(vectors.shape[-2], dtype=torch.uint8)[:, None]
    return torch.stack([((vectors >> bit & 1) << places).sum(-2, dtype=torch.uint8) for bit in range(count)], -2)
