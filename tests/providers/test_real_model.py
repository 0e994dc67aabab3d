"""Two versions against a real local model.

Serve it from an environment of its own that has `transformers[serving]` and the CPU build of `torch`:

    transformers serve HuggingFaceTB/SmolLM2-135M-Instruct --host 127.0.0.1 --port 8000
    WORKBENCH_MODEL_URL=http://127.0.0.1:8000/v1 pytest tests/providers/test_real_model.py

`WORKBENCH_MODEL` names another model.
"""

import json
import os

import pytest

URL = os.environ.get("WORKBENCH_MODEL_URL")
MODEL = os.environ.get("WORKBENCH_MODEL", "HuggingFaceTB/SmolLM2-135M-Instruct")
MANIFEST = """\
trials:
  - {name: gives its name, message: "What is your name?", expect: [{contains: Wren}]}
  - {name: knows a capital, message: "What is the capital of France?", expect: [{contains: Paris}]}
"""


@pytest.mark.skipif(not URL, reason="WORKBENCH_MODEL_URL doesn't name a running model server")
def test_losing_the_name_from_the_prompt_is_a_regression(cli, make_folder):
    folder = make_folder(
        {"system.j2": "Your name is Wren. When asked for your name, say: My name is Wren.", "workbench.yaml": MANIFEST}
    )
    assert cli("version", "save", folder, "named")[0] == 0
    (folder / "system.j2").write_text("You are a helpful assistant.")
    command = [
        "try",
        folder,
        "--against",
        "named",
        "--runs",
        2,
        "--format",
        "json",
        "--endpoint",
        URL,
        "--model",
        MODEL,
    ]
    command += ["--temperature", 0, "--max-tokens", 600, "--timeout", 600]

    status, out, _ = cli(*command)
    report = json.loads(out)
    assert status == 1
    assert [trial["change"] for trial in report["trials"]] == ["regressed", "same"]
    assert all(side["errors"] == 0 and side["output_tokens"] > 0 for side in report["sides"])
    assert "0 requests to send · 8 replies stored" in cli(*command)[2]
