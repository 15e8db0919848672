"""Makes a trained MSP tracker faster, by keeping only the feed-forward units that its data needs.

    python scripts/narrow_tracker.py runs/fast/model.tar.gz runs/narrow --data multiwoz21 --units 768

Training on from the result wins back what this loses; `configs/msp_bundled.jsonnet` does.
"""

import argparse
import random
from pathlib import Path

import torch
from allennlp.models import load_archive
from torch import Tensor, nn
from torch.nn import functional

import convlab_msp.training  # noqa: F401  It registers the model.
from convlab_msp.corpora.reading import read_labelled
from convlab_msp.msp.network.encoder import Layer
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
    parser.add_argument("--units", type=int, required=True, help="how many each layer keeps")
    parser.add_argument("--dialogues", type=int, default=120, help="how many training dialogues to measure on")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    model = load_archive(arguments.archive).model.eval()
    layers = model.network.encoder.layers
    inputs: dict[nn.Module, list[Tensor]] = {layer.widen: [] for layer in layers}
    hooks = [widen.register_forward_pre_hook(lambda it, given: inputs[it].append(given[0][0])) for widen in inputs]
    dialogues = list(read_labelled(arguments.data, None, "train"))
    for dialogue in random.Random(0).sample(dialogues, min(arguments.dialogues, len(dialogues))):
        for row in rows_of(dialogue, model.msp):
            model.teacher.read([row])
    for layer, hook in zip(layers, hooks, strict=True):
        hook.remove()
        print(f"A layer's output moves by {narrow(layer, torch.cat(inputs[layer.widen]), arguments.units):.1%}")
    saved = model.saved()
    shape = saved.description["encoder"] | {"intermediate_size": arguments.units}
    write_saved(saved.describing(encoder=shape), arguments.folder)


def narrow(layer: Layer, tokens: Tensor, units: int) -> float:
    """Fits what the whole layer gave for `tokens` with fewer units, by least squares. Returns the relative error."""
    fired = functional.gelu(layer.widen(tokens))
    wanted = layer.narrow(fired)
    # Normalisation follows, so an error counts for less in a long vector, such as [SEP] has.
    lengths = (tokens + wanted).norm(dim=1, keepdim=True)
    centred = (fired - fired.mean(0)) / lengths
    gram = (centred.T @ centred).double()
    gram += RIDGE * gram.diagonal().median() * torch.eye(len(gram))
    moments = gram @ layer.narrow.weight.T.double()
    kept = torch.arange(len(gram))
    while True:
        inverse = torch.linalg.inv(gram[kept][:, kept])
        weights = inverse @ moments[kept]
        if len(kept) <= units:
            break
        # Optimal brain surgeon (Hassibi and Stork, 1993): drop the units that the others can best stand in for.
        worth = weights.square().sum(1) / inverse.diagonal()
        kept = kept[worth.topk(max(units, len(kept) - AT_ONCE)).indices]
    lost = wanted - fired[:, kept] @ weights.float()
    layer.widen.weight = nn.Parameter(layer.widen.weight[kept])
    layer.widen.bias = nn.Parameter(layer.widen.bias[kept])
    layer.narrow.weight = nn.Parameter(weights.float().T.contiguous())
    layer.narrow.bias = nn.Parameter(lost.mean(0))
    return float(((lost - lost.mean(0)).norm(dim=1, keepdim=True) / lengths).mean())


if __name__ == "__main__":
    main()
