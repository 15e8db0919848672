"""The generator as the files of a saved tracker."""

from dataclasses import asdict

import torch
from safetensors.torch import load as load_tensors
from safetensors.torch import save as save_tensors
from tokenizers import Tokenizer
from transformers import DistilBertConfig, DistilBertModel

from convlab_msp.comer.frozen import SHAPE, FrozenEncoder
from convlab_msp.comer.model import Comer
from convlab_msp.comer.network import Generator, Settings
from convlab_msp.comer.symbols import Symbols
from convlab_msp.inventory import Inventory
from convlab_msp.storage import TOKENIZER, Saved

WEIGHTS = "weights.safetensors"


def as_saved(comer: Comer) -> Saved:
    network = comer.network
    shape = {name: getattr(network.frozen.bert.config, name) for name in SHAPE}
    description = {"kind": "comer", "settings": asdict(network.settings), "encoder": shape, **comer.inventory.to_json()}
    weights = save_tensors({name: tensor.cpu().clone() for name, tensor in network.state_dict().items()})
    return Saved(description, {WEIGHTS: weights, TOKENIZER: network.symbols.tokenizer.to_str().encode()})


def load(saved: Saved, threads: int) -> Comer:
    """Torch's number of threads belongs to the whole process, so it is left as it is."""
    inventory = Inventory.from_json(saved.description)
    tokenizer = Tokenizer.from_str(saved.file(TOKENIZER).decode())
    # Building a network draws random weights, which must not disturb a caller's seeded run.
    with torch.random.fork_rng([]):
        bert = DistilBertModel(DistilBertConfig(**{name: saved.description["encoder"][name] for name in SHAPE}))
        settings = Settings(**saved.description["settings"])
        network = Generator(FrozenEncoder(bert, tokenizer), Symbols(inventory, tokenizer), settings)
    network.load_state_dict(load_tensors(saved.file(WEIGHTS)))
    return Comer(inventory, network.eval())
