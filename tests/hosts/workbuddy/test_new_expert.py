import json
import re

import pytest

from tests.hosts.workbuddy.data_folders import DATA_FOLDER, MANIFEST, OWN_LIST
from workbench.errors import FileError
from workbench.files.disk import DiskTree
from workbench.files.headers import header_fields
from workbench.hosts.homes import NewItem
from workbench.model.selection import Selection
from workbench.personas.creation import create, homes_of, unregister
from workbench.plugins.dry_run import examine_package
from workbench.plugins.installation import install
from workbench.project.discovery import discover

OWN = "plugins/marketplaces/my-experts/plugins/"


def add(folder, name, description="Draws", kind="persona"):
    disk = DiskTree(folder)
    home = next(home for home in homes_of(disk, discover(disk, Selection())) if home.kind == kind)
    files = home.files(disk, NewItem(name, description, "Draw.\n"))
    create(disk, files, b"picture")
    return files.path


def listed(folder):
    return json.loads((folder / OWN_LIST).read_text("utf-8-sig"))["plugins"]


@pytest.mark.parametrize(
    ("name", "description", "identifier"),
    [
        ("Tax: Clerk", "Counts", "tax-clerk"),
        ("绘灵", "画插画", "expert"),
        ("Q", "长" * 80, "q-expert"),
        ("Team lead", "", "team-lead-expert"),
        ("Zoë/../x", "Counts", "zoe-x"),
    ],
)
def test_a_new_expert_meets_workbuddys_rules(make_folder, name, description, identifier):
    folder = make_folder(DATA_FOLDER)
    path = add(folder, name, description)
    plugin = folder / OWN / identifier
    settings = json.loads((plugin / MANIFEST).read_text("utf-8"))
    header = header_fields((folder / path).read_text("utf-8"))
    assert path == f"{OWN}{identifier}/agents/{identifier}.md"
    assert {settings["name"], settings["plugin"], settings["agentName"], header["name"]} == {identifier}
    assert settings["expertType"] == "agent"
    assert re.fullmatch(r"\d+\.\d+\.\d+", settings["version"])
    assert settings["description"].isascii()
    assert all((plugin / file).is_file() for file in (*settings["agents"], settings["avatar"]))
    pairs = [settings[key] for key in ("displayName", "profession", "displayDescription", "defaultInitPrompt")]
    pairs += [header["displayName"], header["profession"], *settings["tags"], *settings["quickPrompts"]]
    assert all(pair["en"] and pair["zh"] for pair in pairs)
    assert len(settings["tags"]) == len(settings["quickPrompts"]) == 3
    assert 40 <= len(settings["displayDescription"]["zh"]) <= 50
    assert settings["defaultInitPrompt"] == settings["quickPrompts"][0]
    assert "tools" not in header
    assert [(entry["name"], entry["source"]) for entry in listed(folder)] == [(identifier, f"./plugins/{identifier}")]
    assert path in discover(DiskTree(folder), Selection()).personas
    assert all((folder / file).read_text("utf-8") == text for file, text in DATA_FOLDER.items())


def test_registering_and_removing_change_only_their_entry(make_folder):
    before = '\ufeff{\r\n\t"name": "mine",\r\n\t"plugins": [\r\n\t\t{"name": "旧", "source": "./a"}\r\n\t]\r\n}'
    folder = make_folder({**DATA_FOLDER, OWN_LIST: before.encode()})
    add(folder, "Tax")
    assert [entry["name"] for entry in listed(folder)] == ["旧", "tax"]
    unregister(DiskTree(folder), OWN + "tax")
    assert (folder / OWN_LIST).read_bytes() == before.encode()


def test_a_namesake_gets_a_folder_of_its_own(make_folder):
    folder = make_folder(DATA_FOLDER)
    add(folder, "Tax")
    add(folder, "Tax")
    assert [entry["name"] for entry in listed(folder)] == ["tax", "tax-2"]


@pytest.mark.parametrize("text", ["{", "[]", '{"plugins": 3}'])
def test_a_broken_list_is_named_and_nothing_is_written(make_folder, text):
    folder = make_folder({**DATA_FOLDER, OWN_LIST: text})
    with pytest.raises(FileError, match=r"marketplace\.json"):
        add(folder, "Tax")
    assert not (folder / OWN).exists()
    assert (folder / OWN_LIST).read_text("utf-8") == text


def test_an_expert_that_is_added_from_a_folder_is_registered(make_folder):
    disk = DiskTree(make_folder({**DATA_FOLDER, OWN_LIST: '{"plugins": []}'}))
    package = make_folder({MANIFEST: '{"name": "tax", "agentName": "a"}', "agents/a.md": "Count."}, "tax")
    offer = examine_package(disk, Selection(), package)
    install(disk, offer.package, offer.placements[0])
    assert OWN + "tax/agents/a.md" in discover(DiskTree(disk.root), Selection()).personas


@pytest.mark.parametrize(("kind", "path"), [("skill", "skills/tax/SKILL.md"), ("rule", "rules/tax.md")])
def test_a_new_skill_or_rule_goes_where_workbuddy_looks(make_folder, kind, path):
    folder = make_folder(DATA_FOLDER)
    assert add(folder, "Tax", kind=kind) == path
    assert discover(DiskTree(folder), Selection()).files[path].kind == kind
