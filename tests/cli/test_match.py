import json

from workbench import Workspace


def test_a_request_is_matched_and_its_values_render_it_again(cli, example, tmp_path):
    folder, capture, values = example(), tmp_path / "request.json", tmp_path / "values.json"
    with Workspace(folder) as workspace:
        chosen = {"welcomeMode": "code", "workMode": "expert", "modelName": "燕鸥"}
        request = workspace.request("openai", "tern", chosen, persona="quill")
        assert workspace.match(request).persona == "personas/quill.md"
    capture.write_text(json.dumps(request))
    status, out, _ = cli("match", folder, capture, "--format", "json")
    found = json.loads(out)
    assert (status, found["exact"], found["differences"], found["version"]) == (0, True, [], None)
    assert (found["modes"], found["values"]["modelName"]) == ({"welcomeMode": "code", "workMode": "expert"}, "燕鸥")
    values.write_text(json.dumps({**found["modes"], **found["values"]}))
    again = cli("render", folder, "--entry", found["entry"], "--vars", values, "--format", "json")[1]
    assert json.loads(again)["text"] == request["messages"][0]["content"]


def test_a_difference_is_printed_with_its_place(cli, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "system.md").write_text("You keep the tide tables.\nNever guess.\nBe brief.\n")
    (tmp_path / "sent.txt").write_text("You keep the tide tables.\nAlways guess.\nBe brief.\n", newline="")
    status, out, _ = cli("match", tmp_path / "folder", tmp_path / "sent.txt")
    assert status == 1 and out.endswith("system.md:2\n- Never guess.\n+ Always guess.\n")


def test_a_fit_that_is_not_exact_succeeds_only_if_lenient(cli, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "system.md").write_bytes(b"You keep the tide tables.\nNever guess.\n")
    (tmp_path / "sent.txt").write_bytes(b"You keep the tide tables.\r\nNever guess.\r\n")
    status, out, _ = cli("match", tmp_path / "folder", tmp_path / "sent.txt")
    assert status == 1 and "CRLF" in out
    assert cli("match", tmp_path / "folder", tmp_path / "sent.txt", "--lenient")[0] == 0
