"""What every warm worker starts with: all of the engine, the providers' clients and the default vocabulary."""

import gc
import importlib
import os
import pkgutil

import workbench
from tests.warm_workers import skip_sync
from workbench import jobs
from workbench.files.decoding import decode
from workbench.tokens import count

gc.disable()
os.fsync = skip_sync
for module in pkgutil.walk_packages(workbench.__path__, "workbench."):
    if not module.name.startswith(("workbench.gui.", "workbench.cli.", "workbench.__main__")):
        importlib.import_module(module.name)
for name in ("anthropic.resources.messages", "openai.resources.chat", "openai.resources.responses"):
    importlib.import_module(name)
count("warm")
decode("预先载入各种编码的模型".encode("gb18030"))
jobs.load_manifest_model()
