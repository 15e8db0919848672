"""Pipeline files: ConvLab's own JSON format, with one added section, `policy_sys`."""

import contextlib
import difflib
import inspect
import io
import json
import logging
import pkgutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from convlab.policy.vec import Vector
from convlab.util.module import Module

from convlab_msp.corpora.files import parse_json, read_text
from convlab_msp.errors import InputError, at
from convlab_msp.resources import shipped
from convlab_msp.simulation import prepare

_MODULES = (
    "vectorizer_sys",
    "nlu_sys",
    "dst_sys",
    "policy_sys",
    "sys_nlg",
    "nlu_usr",
    "dst_usr",
    "policy_usr",
    "usr_nlg",
)
_NEEDED = ("dst_sys", "policy_sys", "policy_usr")


@dataclass(frozen=True)
class Pipeline:
    """ConvLab's objects for one pipeline: the `Environment` that trains policies and the `BiSession` that talks."""

    config: dict[str, Any]
    environment: Any
    session: Any


def load_pipeline(name: str | Path, model: str | None = None, text_noise: float | None = None) -> Pipeline:
    """Builds the pipeline in a file, or a shipped one by name.

    `model` replaces the `model_path` that the file sets, or else every module's, and `text_noise` the user's noise.
    """
    prepare()
    from convlab.util.custom_util import env_config, get_config

    path = _find(str(name))
    with at(path), quietly(), tempfile.TemporaryDirectory() as folder:
        written = parse_json(read_text(path))
        classes = _checked_classes(written)
        parameters = {section: next(iter(written[section].values()))["ini_params"] for section in classes}
        for parameter, value, sections in (("model_path", model, _MODULES), ("text_noise", text_noise, ["usr_nlg"])):
            takers = [s for s in sections if s in classes and parameter in inspect.signature(classes[s]).parameters]
            if value is not None and not takers:
                raise InputError(f"no module of this pipeline takes a {parameter}")
            takers = [section for section in takers if parameters[section].get(parameter)] or takers
            for section in takers if value is not None else ():
                parameters[section][parameter] = value
        changed = Path(folder, "pipeline.json")
        changed.write_text(json.dumps(written))
        config = get_config(str(changed), [])
        vectorizer = {"vectorizer": config["vectorizer_sys_activated"]} if written["vectorizer_sys"] else {}
        policy = classes["policy_sys"](**parameters["policy_sys"], **vectorizer)
        return Pipeline(config, *env_config(config, policy))


def _find(name: str) -> Path:
    stock = shipped("pipelines") / f"{Path(name).stem}.json"
    is_stock_name = Path(name).parent in (Path(), Path("pipelines"))
    return stock if not Path(name).exists() and is_stock_name and stock.exists() else Path(name)


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """ConvLab announces each module that it builds, and warns of every one that has no `info_dict`."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        logging.disable(before)


def _checked_classes(config: Any) -> dict[str, type]:
    for section in ("model", *_MODULES):
        if not isinstance(config, dict) or not isinstance(config.get(section), dict):
            raise InputError(f"the section '{section}' is missing; write {{}} for one that is not used")
    for section in config.keys() - {"model", *_MODULES}:
        if close := difflib.get_close_matches(section, _MODULES, 1, 0.8):
            raise InputError(f"there is no section '{section}'; did you mean '{close[0]}'?")
    if not isinstance(config["model"].get("sys_semantic_to_usr"), bool):
        raise InputError("the section 'model' needs 'sys_semantic_to_usr': true or false")
    if config["sys_nlg"] and not config["nlu_usr"] and not config["model"]["sys_semantic_to_usr"]:
        raise InputError("the user cannot understand the system's text; fill 'nlu_usr', or set 'sys_semantic_to_usr'")
    classes = {}
    for section in _MODULES:
        with at(f"section '{section}'"):
            if config[section] or section in _NEEDED:
                classes[section] = _checked_class(config[section])
    return classes


def _checked_class(section: dict[str, Any]) -> type:
    entry = next(iter(section.values())) if len(section) == 1 else None
    if not isinstance(entry, dict) or "class_path" not in entry or not isinstance(entry.get("ini_params"), dict):
        raise InputError('expected one module, as {"Name": {"class_path": "...", "ini_params": {}}}')
    try:
        found = pkgutil.resolve_name(entry["class_path"])
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise InputError(f"cannot import the class_path {entry['class_path']!r}: {error}") from None
    if not isinstance(found, type) or not issubclass(found, Module | Vector):
        raise InputError(f"the class_path {entry['class_path']!r} is not a ConvLab module or vectoriser")
    # ConvLab's vectorisers accept any keyword and ignore it, which would hide a misspelt one.
    signature = inspect.signature(found)
    if issubclass(found, Vector):
        signature = signature.replace(parameters=[p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD])
    try:
        signature.bind_partial(**entry["ini_params"])
        signature.bind(**entry["ini_params"], **({"vectorizer": None} if "vectorizer" in signature.parameters else {}))
    except TypeError as error:
        unknown = [name for name in entry["ini_params"] if name not in signature.parameters]
        close = difflib.get_close_matches(unknown[0], signature.parameters, 1) if unknown else []
        raise InputError(f"{found.__name__}: {error}" + (f"; did you mean '{close[0]}'?" if close else "")) from None
    return found
