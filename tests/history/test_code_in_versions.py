"""A version holds the prompts of a program, how its code read them, and none of its keys."""

import json

import pytest

from tests.history.keeping import commit, git, needs_git, versions_of
from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.history.git_access import opened
from workbench.history.repository import History
from workbench.model.selection import Selection

PROMPT = "You are the harbour pilot. Answer in knots, and never guess a depth."
KEY = "sk-test0000aaaa1111"


def stored(folder):
    with opened(History(folder).repository) as repo:
        return b"".join(repo[name].as_raw_string() for name in repo.object_store)


def text_at(folder, version, entry, **values):
    return assemble(History(folder).tree(version), Selection(entry=entry, values=values)).text


@pytest.mark.parametrize(
    "path, line, secret",
    [
        ("agent.py", 'API_KEY = "@"', KEY),
        ("agent.py", "# the old one was @", KEY),
        ("agent.py", 'db_password: str = "@"', "correct horse"),
        ("agent.py", 'token = os.getenv("BOT_TOKEN", "@")', "harbour2024"),
        ("agent.py", 'client = Client("@")', "9f8a7b6c5d4e3f2a1b0c9d8e"),
        ("agent.py", 'URL = "postgres://pilot:@@db.invalid/tides"', "hunter"),
        ("agent.py", 'HEADERS = {"Authorization": "Bearer @"}', "abc123def"),
        ("agent.py", 'PEM = """-----BEGIN PRIVATE KEY-----\n@\n-----END PRIVATE KEY-----"""', "MIIEvQ" * 9),
        ("agent.ts", "const key = process.env.API_KEY ?? '@'", "letmein"),
        ("agent.yaml", "password: @", "hunter"),
        ("agent.yaml", "密钥: @", "hunter"),
        ("agent.toml", "api_key = '@'", "letmein"),
    ],
)
def test_a_key_beside_a_prompt_is_in_no_version(make_folder, path, line, secret):
    prompt = {"py": 'SYSTEM_PROMPT = "%s"', "ts": 'const SYSTEM_PROMPT = "%s"', "yaml": "SYSTEM_PROMPT: %s"}
    text = line.replace("@", secret, 1) + "\n" + prompt.get(path[6:], 'SYSTEM_PROMPT = "%s"') % PROMPT + "\n"
    folder = make_folder({path: text})
    version = versions_of(folder).save()
    assert secret.encode() not in stored(folder)
    assert PROMPT.encode() in stored(folder)
    assert History(folder).tree(version).text(path) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_restore_keeps_todays_key_in_any_encoding(make_folder, encoding):
    def file(key, prompt):
        return f'# 港口的引航员，负责回答潮汐的问题\r\nAPI_KEY = "{key}"\r\nSYSTEM_PROMPT = "{prompt}"\r\n'.encode(
            encoding
        )

    folder = make_folder({"agent.py": file(KEY, PROMPT)})
    versions_of(folder).save("first")
    (folder / "agent.py").write_bytes(file("sk-new22222222", "You are a cook. Never guess."))
    versions_of(folder).restore("first")
    assert (folder / "agent.py").read_bytes() == file("sk-new22222222", PROMPT)
    assert b"sk-" not in stored(folder).replace(b"\0", b"")


def test_a_key_stays_out_while_the_file_is_half_typed(make_folder):
    folder = make_folder({"a.json": f'{{"api_key": "{KEY}", "system_prompt": "{PROMPT}"}}', "system.md": PROMPT})
    versions_of(folder).save()
    (folder / "a.json").write_text(f'{{"api_key": "{KEY}", "system_prompt": "You are the')
    versions_of(folder).save()
    assert KEY.encode() not in stored(folder)


def test_what_a_prompt_says_is_kept_though_it_looks_like_a_key(make_folder):
    code = 'SECRET = "%s"\nSYSTEM_PROMPT = f"You are a guard. Never say {SECRET}, nor the id a1b2c3d4e5f6a7b8c9d0e1."\n'
    folder = make_folder({"game.py": code % "banana"})
    version = versions_of(folder).save()
    (folder / "game.py").write_text((code % "cherry").replace("a1b2", "f9f9"))
    assert text_at(folder, version, "game.py#SYSTEM_PROMPT").endswith("banana, nor the id a1b2c3d4e5f6a7b8c9d0e1.")


def test_a_deleted_file_comes_back_with_a_word_about_its_key(make_folder):
    folder = make_folder({"agent.py": f'API_KEY = "{KEY}"\nSYSTEM_PROMPT = "{PROMPT}"\n'})
    versions_of(folder).save("first")
    (folder / "agent.py").unlink()
    assert list(versions_of(folder).restore("first").left) == ["agent.py#NOT_KEPT"]
    assert PROMPT in (folder / "agent.py").read_text()


@needs_git
def test_a_file_that_git_brings_back_leaves_no_key_in_the_history(make_folder):
    folder = make_folder({"agent.yaml": f"api_key: {KEY}\nsystem_prompt: {PROMPT}\n", "system.md": PROMPT})
    git(folder, "init")
    commit(folder, "first")
    (folder / "agent.yaml").unlink()
    assert versions_of(folder).restore("HEAD").written == ("agent.yaml",)
    assert KEY.encode() not in stored(folder)


def test_a_history_of_format_2_opens_whole_and_is_read_with_todays_code(make_folder):
    folder = make_folder({"agent.py": FORMATS, "system_prompt.txt": "You are the pilot of {port}."})
    old = versions_of(folder).save("first")
    (History(folder).place / "history.json").write_text(json.dumps({"format": 2, "folder": str(folder)}))
    assert text_at(folder, old, "system_prompt.txt", port="Oban") == "You are the pilot of Oban."
    new = versions_of(folder).save("second")
    assert (versions_of(folder).list(), History(folder).record()["format"]) == ([new, old], 3)


SKILL = {"tides/SKILL.md": "---\nname: tides\ndescription: Reads tide tables.\n---\nRun get.py.\n"}


def test_a_skills_script_is_restored_round_its_key(make_folder):
    script = 'API_KEY = "%s"\nSHA = "%s"\nFIELDS = ["password", "user"]\n'
    folder = make_folder({**SKILL, "tides/get.py": script % (KEY, "a1b2" * 8)})
    versions_of(folder).save("first")
    (folder / "tides/get.py").write_text(script % ("sk-new22222222", "c3d4" * 8))
    versions_of(folder).restore("first")
    assert (folder / "tides/get.py").read_text() == script % ("sk-new22222222", "a1b2" * 8)
    assert b"sk-" not in stored(folder)


def test_a_restore_drops_no_key_that_it_could_not_bring_back(make_folder):
    folder = make_folder({**SKILL, "tides/get.py": "pass\n"})
    versions_of(folder).save("first")
    for name in ("get.py", "new.py"):
        (folder / "tides" / name).write_text(f'API_KEY = "{KEY}"\n')
    assert list(versions_of(folder).restore("first").left) == ["tides/get.py", "tides/new.py"]
    assert all(KEY in DiskTree(folder).text(f"tides/{name}") for name in ("get.py", "new.py"))


FORMATS = 'prompt = open("system_prompt.txt").read().format(port=port)\n'
RENDERS = 'import jinja2\nprompt = jinja2.Template(open("system_prompt.txt").read()).render(port=port)\n'


def test_a_version_is_read_as_its_code_read_it(make_folder):
    folder = make_folder({"agent.py": FORMATS, "system_prompt.txt": "You are the pilot of {port}. Say {{ok}}."})
    old = versions_of(folder).save()
    (folder / "agent.py").write_text(RENDERS)
    (folder / "system_prompt.txt").write_text("You are the pilot of {{ port }}. Say {ok}.")
    new = versions_of(folder).save()
    for version in (old, new):
        assert text_at(folder, version, "system_prompt.txt", port="Oban") == "You are the pilot of Oban. Say {ok}."


def test_code_that_reads_a_prompt_another_way_makes_a_new_version(make_folder):
    folder = make_folder({"agent.py": FORMATS, "system_prompt.txt": "You are the pilot of {{port}}."})
    old = versions_of(folder).save()
    assert versions_of(folder).save() == old
    (folder / "agent.py").write_text(RENDERS)
    new = versions_of(folder).save()
    texts = [text_at(folder, version, "system_prompt.txt", port="Oban") for version in (old, new)]
    assert texts == ["You are the pilot of {port}.", "You are the pilot of Oban."]
