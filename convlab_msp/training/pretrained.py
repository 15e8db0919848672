"""Pretrained encoders from Hugging Face, by name or folder."""

import json
from typing import Any

from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, PretrainedConfig

from convlab_msp.errors import InputError


def pretrained_config(name: str, kind: str) -> PretrainedConfig:
    try:
        config = AutoConfig.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder {name!r}: {error}") from None
    if config.model_type != kind:
        raise InputError(f"the encoder {name!r} is a {config.model_type} model, and this tracker needs a {kind} model")
    return config


def plain_tokenizer(name: str) -> Tokenizer:
    """A model's tokenizer, but "[SEP]" in a user's text is only text, and nothing is padded or cut behind our back."""
    plain: dict[str, Any] = {"added_tokens": [], "padding": None, "truncation": None, "post_processor": None}
    described = json.loads(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
    return Tokenizer.from_str(json.dumps(described | plain))
