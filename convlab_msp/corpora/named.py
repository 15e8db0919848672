"""ConvLab's data sets, by name."""

import os
import re
from pathlib import Path

from convlab_msp.errors import InputError

DATA_VARIABLE = "CONVLAB_MSP_DATA"


def is_name(source: str) -> bool:
    return re.fullmatch(r"[a-z0-9_]+", source) is not None


def data_set_file(name: str, filename: str = "data.zip") -> Path:
    """A data set's file under `$CONVLAB_MSP_DATA/unified_datasets/`, or else downloaded from Hugging Face."""
    if (root := os.environ.get(DATA_VARIABLE)) and (local := Path(root, "unified_datasets", name, filename)).exists():
        return local
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(f"ConvLab/{name}", filename, repo_type="dataset"))
    except Exception as error:  # Which errors the client raises depends on its version and its HTTP library.
        raise InputError(
            f"{name}: there is no such file or folder, nor a data set of that name under ${DATA_VARIABLE}/"
            f"unified_datasets, and ConvLab/{name} could not be downloaded ({type(error).__name__})"
        ) from None
