"""Names that are imported late."""

import subprocess
import sys
from dataclasses import fields, is_dataclass

from tests.source_calls import SOURCE, calls_to
from workbench import jobs
from workbench.deferred import Deferred, load
from workbench.gui.core.features import all_features


def deferred_in(value):
    if isinstance(value, Deferred):
        yield str(value)
    elif is_dataclass(value) or isinstance(value, tuple):
        for part in value if isinstance(value, tuple) else (getattr(value, field.name) for field in fields(value)):
            yield from deferred_in(part)


def is_module(name):
    path = SOURCE.parent.joinpath(*name.split("."))
    return path.is_dir() or path.with_suffix(".py").exists()


def test_every_deferred_name_exists():
    names = {*deferred_in(all_features()), *(str(job) for job in vars(jobs).values() if isinstance(job, Deferred))}
    names |= {getattr(call.args[0], "value", "workbench") for *_, call in calls_to("Deferred")}
    names = {name for name in names if not is_module(name)}
    assert len(names) > 100
    assert all(callable(load(name)) for name in names)


def test_naming_a_job_imports_nothing_of_it():
    script = "import sys, workbench.jobs; print(sorted({'jinja2', 'pydantic', 'openai'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=SOURCE.parent).strip() == b"[]"
