from dataclasses import replace

import keyring
import pytest
from keyring.backends import fail, null

from tests.providers.fixtures import KEY
from workbench.errors import UsageError
from workbench.providers.endpoints import Endpoint, base_url, checked, find_endpoint, put_endpoint, saved_endpoints
from workbench.providers.keys import ApiKeyError, store_key, variable_of
from workbench.settings import Settings

LOCAL = Endpoint("Local", "http://127.0.0.1:8000/v1")


@pytest.mark.parametrize(
    ("url", "variable"),
    [
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("https://API.openai.com:443/v1/", "OPENAI_API_KEY"),
        ("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
        ("https://api.deepseek.com", "DEEPSEEK_API_KEY"),
        ("http://api.openai.com/v1", ""),
        ("https://api.openai.com:8443/v1", ""),
        ("https://api.openai.com.example/v1", ""),
        ("https://gateway.example/api.openai.com/v1", ""),
        (LOCAL.url, ""),
    ],
)
def test_a_standard_variable_belongs_to_its_providers_own_server(url, variable):
    assert variable_of(find_endpoint(Settings.for_user(), url)) == variable


@pytest.mark.parametrize("typed", [" {} ", "{}/", "{}/chat/completions", "{}/messages\n"])
def test_a_pasted_url_is_tidied(typed):
    assert base_url(typed.format(LOCAL.url)) == LOCAL.url


@pytest.mark.parametrize(
    "change",
    [
        {"url": "localhost:8000"},
        {"url": "file:///tmp/x"},
        {"url": "http://host.example:port/"},
        {"url": f"https://me:{KEY}@host.example/v1"},
        {"url": f"https://host.example/v1?key={KEY}"},
        {"url": KEY},
        {"key_variable": KEY},
        {"key_variable": "gsk_aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1"},
        {"timeout": float("nan")},
        {"max_tokens": 0},
        {"temperature": 3},
    ],
)
def test_a_bad_endpoint_is_refused_without_repeating_a_key(change):
    with pytest.raises(UsageError) as refusal:
        checked(replace(LOCAL, **change))
    assert KEY not in str(refusal.value)


def test_an_endpoint_is_found_by_name_by_url_or_as_the_current_one():
    settings = Settings.for_user()
    with pytest.raises(UsageError, match="--endpoint"):
        find_endpoint(settings, None, "tiny")
    assert find_endpoint(settings, None, "claude-x").protocol == "anthropic"
    mine = replace(LOCAL, key_variable="MINE")
    put_endpoint(settings, mine)
    assert [find_endpoint(settings, given) for given in (None, "local", f"{LOCAL.url}/")] == [mine] * 3
    assert find_endpoint(settings, "http://127.0.0.1:8001/v1").key_variable == ""


def test_a_record_that_cannot_be_read_is_passed_over_and_kept():
    settings = Settings.for_user()
    settings.set("endpoints", [{"name": "Later", "url": LOCAL.url, "protocol": "other"}, 7])
    put_endpoint(settings, LOCAL)
    settings.save()
    assert saved_endpoints(Settings.for_user()) == [LOCAL]
    assert len(Settings.for_user().get("endpoints", [])) == 3


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring])
def test_without_a_keyring_the_remedy_is_a_variable(monkeypatch, backend):
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend())
    with pytest.raises(ApiKeyError, match="environment variable"):
        store_key(LOCAL.url, KEY)
