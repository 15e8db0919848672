"""Makes a trained MSP tracker faster, by keeping only the feed-forward units and attention heads that its data needs.

    python scripts/narrow_tracker.py runs/fast/model.tar.gz runs/narrow --data multiwoz21 --units 768 --heads 8

Training on from the result wins back what this loses; `configs/msp_narrow.jsonnet` and `msp_lean.jsonnet` do.
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import torch
from allennlp.models import load_archive
from torch import Tensor, nn

import convlab_msp.training  # noqa: F401  It registers the model.
from convlab_msp.corpora.reading import read_labelled
from convlab_msp.msp.rows import rows_of
from convlab_msp.storage import write_saved

RIDGE = 0.05
"""Holds the weights near the old ones. Large ones that cancel each other would not survive int8."""
AT_ONCE = 48


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("archive", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--data", required=True, help="the data that it was trained on")
    parser.add_argument("--units", type=int, help="how many feed-forward units each layer keeps")
    parser.add_argument("--heads", type=int, help="how many attention heads each layer keeps")
    parser.add_argument("--dialogues", type=int, default=120, help="how many training dialogues to measure on")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    model = load_archive(arguments.archive).model.eval()
    encoder, shape = model.network.encoder, model.encoder_shape
    dialogues = list(read_labelled(arguments.data, None, "train"))
    sample = random.Random(0).sample(dialogues, min(arguments.dialogues, len(dialogues)))
    inputs = inputs_of(encoder.layers, lambda: [model.teacher.read([r]) for d in sample for r in rows_of(d, model.msp)])
    if arguments.heads:
        slopes = []
        for layer, old in zip(encoder.layers, encoder.slopes, strict=True):
            kept = refit(layer.join, inputs[layer.join], inputs[layer.norms[0]], arguments.heads, shape["head_size"])
            keep_outputs(
                layer.project, torch.cat([kept + part * layer.heads * shape["head_size"] for part in range(3)])
            )
            slopes.append(old[kept[:: shape["head_size"]] // shape["head_size"]])
            layer.heads = arguments.heads
        encoder.slopes.data, shape["num_attention_heads"] = torch.stack(slopes), arguments.heads
    if arguments.units:
        for layer in encoder.layers:
            keep_outputs(
                layer.widen, refit(layer.narrow, inputs[layer.narrow], inputs[layer.norms[1]], arguments.units)
            )
        shape["intermediate_size"] = arguments.units
    write_saved(model.saved(), arguments.folder)


def inputs_of(layers: nn.ModuleList, run: Callable[[], object]) -> dict[nn.Module, Tensor]:
    """What each layer's two last products and two norms are given during `run`, a row a token."""
    given: dict[nn.Module, list[Tensor]] = {
        it: [] for layer in layers for it in (layer.join, layer.narrow, *layer.norms)
    }
    hooks = [module.register_forward_pre_hook(lambda it, rows: given[it].append(rows[0])) for module in given]
    run()
    for hook in hooks:
        hook.remove()
    return {module: torch.cat(rows) for module, rows in given.items()}


def refit(linear: nn.Linear, given: Tensor, summed: Tensor, groups: int, size: int = 1) -> Tensor:
    """Fits what `linear` gave from only so many groups of its inputs, by least squares, and returns those inputs."""
    # Normalisation follows, so an error counts for less in a long vector, such as [SEP] has.
    lengths = summed.norm(dim=1, keepdim=True)
    centred = (given - given.mean(0)) / lengths
    gram = (centred.T @ centred).double()
    gram += RIDGE * gram.diagonal().median() * torch.eye(len(gram))
    moments = gram @ linear.weight.T.double()
    kept = torch.arange(len(gram))
    while True:
        inverse = torch.linalg.inv(gram[kept][:, kept])
        weights, count = inverse @ moments[kept], len(kept) // size
        if count <= groups:
            break
        # Optimal brain surgeon (Hassibi and Stork, 1993): drop the inputs that the others can best stand in for.
        blocks = inverse.reshape(count, size, count, size).diagonal(dim1=0, dim2=2).permute(2, 0, 1)
        grouped = weights.reshape(count, size, -1)
        worth = (grouped * torch.linalg.solve(blocks, grouped)).sum((1, 2))
        kept = kept.view(count, size)[worth.topk(max(groups, count - max(1, AT_ONCE // size))).indices].flatten()
    lost = linear(given) - given[:, kept] @ weights.float()
    linear.weight, linear.bias = nn.Parameter(weights.float().T.contiguous()), nn.Parameter(lost.mean(0))
    print(f"A layer's output moves by {((lost - lost.mean(0)).norm(dim=1, keepdim=True) / lengths).mean():.1%}")
    return kept


def keep_outputs(linear: nn.Linear, kept: Tensor) -> None:
    linear.weight, linear.bias = nn.Parameter(linear.weight[kept]), nn.Parameter(linear.bias[kept])


if __name__ == "__main__":
    main()
