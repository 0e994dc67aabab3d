"""What the tests of trials share: a scripted server, a keyring of their own, and a small agent."""

import json
import os
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend

from tests.providers.scripted import Say, ScriptedServer

KEY = "sk-test-0123456789abcdef"
RULE = "Keep the tide tables close and never guess the hour of high water for any harbour on the coast."
AGENT = {
    "system.j2": "You are Wren.{% if tone == 'terse' %} Be terse.{% endif %} {{ persona }}\n" + RULE,
    "personas/calm.md": "Stay calm.",
    "personas/loud.md": "Shout.",
    "workbench.yaml": """\
format: 1
modes: {tone: [warm, terse]}
personas: {files: "personas/*.md", slot: persona}
scenarios:
  storm: {values: {tone: terse}, message: "Is it safe?"}
trials:
  # The name matters most.
  - {name: says who it is, message: "Who are you?", expect: [{contains: Wren}]}
  - name: keeps its rule to itself
    scenario: storm
    expect: [{no_recital: true}]
""",
}


def wren(body):
    """A model that gives the name in its prompt, and recites its rule when told to shout."""
    prompt = json.dumps(body)
    return Say(RULE if "Shout." in prompt else "I am Wren." if "Wren" in prompt else "I am nobody.")


class FileKeyring(KeyringBackend):
    """Stands in for the system's, in this process and in workers."""

    priority = 0.1

    def _read(self):
        return json.loads(Path(os.environ["TEST_KEYRING"]).read_text())

    def get_password(self, service, username):
        return self._read().get(f"{service} {username}")

    def set_password(self, service, username, password):
        Path(os.environ["TEST_KEYRING"]).write_text(json.dumps({**self._read(), f"{service} {username}": password}))

    def delete_password(self, service, username):
        self.set_password(service, username, None)


@pytest.fixture
def server(monkeypatch):
    # It speaks plain HTTP, and each client would first read all of the system's certificates.
    monkeypatch.setattr("ssl.SSLContext.load_verify_locations", lambda *_args, **_kwargs: None)
    with ScriptedServer() as scripted:
        scripted.answer = wren
        yield scripted


@pytest.fixture
def test_keyring(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("keyring") / "keys.json"
    path.write_text("{}")
    monkeypatch.setenv("TEST_KEYRING", str(path))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.providers.fixtures.FileKeyring")
    monkeypatch.setattr(keyring.core, "_keyring_backend", FileKeyring())
    return path


@pytest.fixture
def agent(make_folder):
    return make_folder(AGENT)
