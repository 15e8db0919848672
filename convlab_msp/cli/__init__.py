"""The `convlab-msp` command. Each subcommand is a module with a `run`, imported only when it is called."""

import importlib
import os
import sys
from collections.abc import Sequence

from convlab_msp.cli.arguments import build_parser
from convlab_msp.cli.terminal import printable
from convlab_msp.errors import InputError

_EXTRAS = {"spacy": "check", "onnx": "int8", "fastapi": "serve", "uvicorn": "serve"}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        importlib.import_module(f"{__name__}.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except InputError as error:
        return _refuse(str(error))
    except ModuleNotFoundError as error:
        extra = _EXTRAS.get(error.name or "")
        how = f"run pip install '.[{extra}]' in a clone" if extra else "docs/install.md says how to install it"
        return _refuse(f"{arguments.command} needs the package {error.name}; {how}")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _refuse(message: str) -> int:
    print(f"convlab-msp: error: {printable(message)}", file=sys.stderr)
    return 2
