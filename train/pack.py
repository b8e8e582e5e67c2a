"""Writes the weights that ship, and reads them back. worker/reader/shipped/contents.ts reads the same files.

with record_inputs(model) as inputs:
    ...  # run the model on a few hundred requests
pack(model.state_dict(), vocabulary, SHIPPED, inputs)
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from quantise import BLOCK, DAMPING, from_panels, rotate, round_matrix, round_table, to_panels
from torch import Tensor, nn

SHIPPED = Path(__file__).parent.parent / "worker/reader/weights"
FORMAT = 1
TABLE = "embeddings.words.weight"
# The kernels read 5 to 7 bits. docs/performance.md gives what each loses.
TABLE_BITS = 7
LINEAR_BITS = 7
# A download that breaks off keeps the files that are whole.
FILE_BYTES = 10_000_000


@dataclass
class Moments:
    """Sums over the rows that a linear layer was given."""

    count: int
    total: Tensor
    products: Tensor


@contextmanager
def record_inputs(model: nn.Module) -> Iterator[dict[str, Moments]]:
    """Watches what the model's linear layers are given. With that, `pack` loses much less to rounding."""
    inputs: dict[str, Moments] = {}

    def record(name: str, _module: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        rows = arguments[0].detach().reshape(-1, arguments[0].shape[-1]).float()
        if name not in inputs:
            width = rows.shape[1]
            inputs[name] = Moments(0, torch.zeros(width).double(), torch.zeros(width, width).double())
        inputs[name].count += len(rows)
        inputs[name].total += rows.sum(0).cpu()
        with torch.autocast(rows.device.type, enabled=False):
            inputs[name].products += (rows.T @ rows).cpu()

    linears = [(name, module) for name, module in model.named_modules() if isinstance(module, nn.Linear)]
    hooks = [module.register_forward_pre_hook(partial(record, name)) for name, module in linears]
    try:
        yield inputs
    finally:
        for hook in hooks:
            hook.remove()


def pack(
    tensors: Mapping[str, Tensor],
    vocabulary: list[str],
    folder: Path,
    inputs: Mapping[str, Moments] | None = None,
    table_bits: int = TABLE_BITS,
) -> None:
    """Quantises a network into `folder`, in place of any that is there. `inputs` come from `record_inputs`."""
    if len(vocabulary) != len(tensors[TABLE]):
        raise ValueError(f"The vocabulary has {len(vocabulary)} pieces, but {TABLE} has {len(tensors[TABLE])} rows.")
    files: dict[str, bytes] = {}
    entries = []
    file = ""
    floats = {name: each.detach().float().cpu() for name, each in tensors.items()}
    for entry, stored in _store(floats, inputs or {}, table_bits):
        if not file or len(files[file]) + len(stored) > FILE_BYTES:
            file = f"weights-{len(files)}.bin"
            files[file] = b""
        entries.append({**entry, "file": file, "offset": len(files[file]), "bytes": len(stored)})
        files[file] += stored
    contents = {"format": FORMAT, "entries": entries, "vocabulary": vocabulary}
    files["contents.json"] = json.dumps(contents, separators=(",", ":"), allow_nan=False).encode()

    listed = [{"name": name, "bytes": len(data), "sha256": _hash(data)} for name, data in files.items()]
    manifest = {"version": _hash(json.dumps(listed).encode())[:16], "files": listed}
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("weights-*.bin"):
        old.unlink()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")


def unpack(folder: Path) -> tuple[dict[str, Tensor], list[str]]:
    """The tensors as floats, and the vocabulary."""
    files = {}
    for file in json.loads((folder / "manifest.json").read_text())["files"]:
        files[file["name"]] = (folder / file["name"]).read_bytes()
        if _hash(files[file["name"]]) != file["sha256"]:
            raise ValueError(f"{folder / file['name']} does not match its hash.")
    contents = json.loads(files["contents.json"])
    tensors = {}
    for entry in contents["entries"]:
        name, shape = entry["name"], entry["shape"]
        stored = files[entry["file"]][entry["offset"] : entry["offset"] + entry["bytes"]]
        if entry["kind"] == "linear":
            tensors[f"{name}.weight"], tensors[f"{name}.bias"] = _read_linear(stored, shape[0], shape[1], entry["bits"])
        elif entry["kind"] == "table":
            tensors[name] = from_panels(stored, shape[0], shape[1], entry["bits"]).floats()
        else:
            tensors[name] = _from_bytes(stored).reshape(shape)
    return tensors, contents["vocabulary"]


def _store(
    tensors: dict[str, Tensor], inputs: Mapping[str, Moments], table_bits: int
) -> Iterator[tuple[dict[str, Any], bytes]]:
    for name, tensor in tensors.items():
        if not tensor.isfinite().all():
            raise ValueError(f"{name} holds a weight that is not a finite number.")
    for name, tensor in tensors.items():
        layer, _, part = name.rpartition(".")
        shape = list(tensor.shape)
        if name == TABLE:
            stored = to_panels(round_table(tensor, table_bits), table_bits)
            yield {"name": name, "kind": "table", "shape": shape, "bits": table_bits}, stored
        elif part not in ("weight", "bias") or not _is_linear(tensors, layer):
            yield {"name": name, "kind": "floats", "shape": shape, "bits": 32}, _to_bytes(tensor)
        elif part == "weight":
            stored = _store_linear(tensor, tensors[f"{layer}.bias"], inputs.get(layer))
            yield {"name": layer, "kind": "linear", "shape": shape, "bits": LINEAR_BITS}, stored


def _is_linear(tensors: dict[str, Tensor], layer: str) -> bool:
    shape = tensors[f"{layer}.weight"].shape if f"{layer}.weight" in tensors else torch.Size()
    return f"{layer}.bias" in tensors and len(shape) == 2 and shape[0] % 32 == 0 and shape[1] % 128 == 0


def _store_linear(weight: Tensor, bias: Tensor, inputs: Moments | None) -> bytes:
    """The kernels multiply the panels by rotate((row - centre) * gain), and add the bias.

    This family of encoders has a few inputs that are tens of times the others, which would set the scale of their whole
    block. The centre takes out what is constant, and the gain shares the rest evenly between inputs and weights.
    """
    width = weight.shape[1]
    centre, covariance = torch.zeros(width).double(), torch.eye(width).double()
    if inputs and inputs.count:
        centre = inputs.total / inputs.count
        # The floor outweighs the sums' rounding, and stands in for inputs that never varied.
        floor = covariance * (inputs.products.diag().mean() / inputs.count * 1e-4 + 1e-12)
        covariance = inputs.products / inputs.count - centre.outer(centre) + floor
    gain = (_damped(weight.square().mean(0)) / _damped(covariance.diag())).pow(0.25).float()
    rotated = rotate(rotate(covariance * gain.outer(gain)).T)
    panels = to_panels(round_matrix(rotate(weight / gain) / BLOCK, rotated, LINEAR_BITS), LINEAR_BITS)
    return _to_bytes(torch.cat([centre.float(), gain, bias + weight @ centre.float()])) + panels


def _read_linear(stored: bytes, rows: int, columns: int, bits: int) -> tuple[Tensor, Tensor]:
    panels = 4 * (2 * columns + rows)
    centre, gain, bias = _from_bytes(stored[:panels]).split_with_sizes([columns, columns, rows])
    weight = rotate(from_panels(stored[panels:], rows, columns, bits).floats()) * gain
    return weight, bias - weight @ centre


def _damped(variances: Tensor) -> Tensor:
    return variances + variances.mean() * DAMPING + 1e-12


def _to_bytes(tensor: Tensor) -> bytes:
    return tensor.numpy().astype("<f4").tobytes()


def _from_bytes(stored: bytes) -> Tensor:
    return torch.from_numpy(np.frombuffer(stored, "<f4").copy())


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
