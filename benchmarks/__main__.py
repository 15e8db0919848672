import importlib
from argparse import ArgumentParser

PARTS = ("turns", "generator", "commands", "corpus", "training", "simulation", "service")

parser = ArgumentParser(prog="python -m benchmarks", description="Needs the multiwoz21 data set and idle cores.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all")
for part in parser.parse_args().parts or PARTS:
    print(f"\n{part}")
    importlib.import_module(f"benchmarks.{part}").run()
