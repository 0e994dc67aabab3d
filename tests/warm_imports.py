"""What every warm worker starts with: all of the engine, the providers' clients and the default vocabulary."""

import importlib
import pkgutil

import workbench
from workbench.files.decoding import decode
from workbench.tokens import count

for module in pkgutil.walk_packages(workbench.__path__, "workbench."):
    if not module.name.startswith(("workbench.gui.", "workbench.cli.", "workbench.__main__")):
        importlib.import_module(module.name)
for name in ("anthropic", "openai", "tests.warm_workers"):
    importlib.import_module(name)
count("warm")
decode(b"warm")
