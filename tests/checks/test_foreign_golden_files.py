import pytest

TEMPLATE = '{text} {{% if {mode} == "lead" %}}Lead.{{% elif {mode} == "aide" %}}Aid.{{% endif %}}'


@pytest.mark.parametrize("text", ["You are a careful pilot of this harbour.", "你是一位谨慎的领航员。"])
def test_an_update_removes_the_files_of_a_renamed_mode_and_no_other_tools(cli, make_folder, text):
    folder = make_folder({"system.j2": TEMPLATE.format(text=text, mode="role"), "golden/width=80.golden": "| a | b |"})
    assert cli("check", folder)[0] == 0
    cli("check", folder, "--update")
    before = {path.name for path in (folder / "golden").iterdir()}
    assert before >= {"width=80.golden", "role=lead.golden", "role=aide.golden"}
    make_folder({"system.j2": TEMPLATE.format(text=text, mode="mode")})
    assert cli("check", folder)[0] == 1
    cli("check", folder, "--update")
    assert {path.name for path in (folder / "golden").iterdir()} == {name.replace("role", "mode") for name in before}
    assert cli("check", folder)[0] == 0
