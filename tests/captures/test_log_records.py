"""However a request was copied, its headers and keys are left behind."""

import json
import shlex

import pytest

from workbench.captures.reading import read_captures
from workbench.errors import UsageError

KEY = "sk-" + "a8Fk3Jd92LmQx7Pz01VbNc55"
PROMPT = 'You keep the harbour\'s {tide} tables.\nSay "aye".'
BODY = {"model": "tern", "stream": False, "messages": [{"role": "system", "content": PROMPT}]}
SENT = json.dumps(BODY)
COPIES = {
    "curl": f"curl https://example.test \\\n -H 'x-api-key: {KEY}' \\\n -d {shlex.quote(SENT)}",
    "http": f"POST /v1/messages HTTP/1.1\r\nx-api-key: {KEY}\r\n\r\n{SENT}",
    "headers": f"Host: example.test\nAuthorization: Bearer {KEY}\n\n{SENT}",
    "stamped": f"2031-05-03 07:15 key={KEY} {SENT}",
    "table": "key,input\n" + KEY + ',"' + SENT.replace('"', '""') + '"',
    "python": repr({"api_key": KEY, **BODY}),
    "client": f"DEBUG:client:Request options: {{'headers': {{'key': '{KEY}'}}, 'parser': <f>, 'json_data': {BODY}}}",
}
IN_A_LINE = {
    "syslog": f"May  3 07:15:01 quay agent[1]: key={KEY} request={SENT}",
    "log": f"Starting up\n07:15:01 key={KEY}\n07:15:02 sending {SENT}\n",
    "fetch": f'fetch("https://example.test", {json.dumps({"headers": {"key": KEY}, "body": SENT}, indent=2)});',
}


@pytest.mark.parametrize("name", {**COPIES, **IN_A_LINE})
def test_only_the_request_is_read(name):
    [capture] = read_captures({**COPIES, **IN_A_LINE}[name])
    assert capture.system.text == PROMPT and KEY not in repr(capture)


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_that_is_cut_off_does_not_pass_for_a_prompt(name):
    with pytest.raises(UsageError) as raised:
        read_captures(COPIES[name][:-30])
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(
    "text",
    ["POST nothing without asking.", 'Answer as {"tide": 1}.', f"Be brief.\nA request looks like {SENT}", "curl up."],
)
def test_prose_that_looks_a_little_like_a_log_is_a_prompt(text):
    assert [each.system.text for each in read_captures(text)] == [text]
