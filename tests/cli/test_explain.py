import json


def test_json_says_whether_it_is_in_and_why(cli, example):
    folder = example()
    status, out, _ = cli("explain", folder, "windows-shell.md", "--format", "json")
    answer = json.loads(out)
    assert (status, answer["included"], answer["appears_with"]) == (0, False, "IsWindows on")
    assert answer["reason"] == "It is left out because IsWindows is off."
    assert json.loads(cli("explain", folder, "windows-shell.md", "--set", "IsWindows=on", "--format", "json")[1])[
        "included"
    ]


def test_text_shows_the_chain_with_its_places(cli, example):
    _, out, _ = cli("explain", example(), "plan/current-mode.md")
    assert '✗ workMode == "plan"  (workMode is "ask")  [welcomemode/work/prompt.tpl:5]' in out
    assert out.endswith('It appears with workMode = "plan".\n')


def test_an_unknown_name_is_wrong_usage(cli, example):
    status, out, err = cli("explain", example(), "Bsah")
    assert (status, out) == (2, "")
    assert "Did you mean Bash" in err
