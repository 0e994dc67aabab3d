"""Which strings of a repository are prompts, and which prompt comes first."""

import codecs
import json

import pytest

from tests.prompts import project_of, render, tree_of
from workbench.files.tree import OverlayTree
from workbench.hosts import merged_ranking
from workbench.hosts.string_voice import voice_of_string
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.project.manifest.edit_prompts import with_mark

CODE = {"pyproject.toml": '[project]\nname = "harbour"\n', "AGENTS.md": "Run the tests before you commit."}
ROLE = "You are a harbour pilot. Never guess a depth, and answer the user in one line."
ORDERS = "Read the tide table below. Never guess a depth. Always tell the user which table your answer is from."
MAIN = "app/prompts.py#SYSTEM_PROMPT"
REPOSITORY = {**CODE, "app/prompts.py": f'SYSTEM_PROMPT = "{ROLE}"\n'}


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("app/pilot.py#GREETING", f'GREETING = """{ROLE}"""'),
        ("app/pilot.py#SYSTEM_PROMPT", 'SYSTEM_PROMPT = "Be brief."'),
        ("app/pilot.py#Pilot.build_prompt", f'class Pilot:\n  def build_prompt(self):\n    return "{ORDERS}"'),
        ("app/pilot.py#人设", '人设 = "你是一名引航员。请根据以下潮汐表回答用户的问题，不要猜测水深。"'),
        (
            "app/pilot.py#CHAT.0.content",
            'CHAT = [{"role": "system", "content": "Keep to the marked channel at night."}]',
        ),
        (
            "app/pilot.ts#systemPrompt",
            "export const systemPrompt = `Guide the ${ship} to the berth that it has booked.`",
        ),
        ("conf/pilot.yaml#agent.system_template", f"agent:\n  system_template: |\n    {ORDERS}\n"),
        ("conf/pilot.toml#review.system", f'[review]\nsystem = """{ORDERS}"""'),
        ("conf/pilot.json#persona", json.dumps({"persona": "你是一名引航员，请根据潮汐表回答。"})),
        ("conf/agents.yaml#pilot.backstory", "pilot:\n  role: Pilot\n  goal: Dock\n  backstory: Old hand\n"),
        ("tokenizer_config.json#chat_template", '{"chat_template": "{% for m in messages %}{{ m }}{% endfor %}"}'),
    ],
    ids=lambda value: value.partition("#")[2] or "",
)
def test_a_prompt_in_a_container_comes_before_the_contributors_guide(entry, text):
    assert project_of({**CODE, entry.partition("#")[0]: text}).prompts == (entry,)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("app/prompt_store.py", 'PROMPT_ROWS = """SELECT the_text, you FROM prompts WHERE id = ? AND a = 1"""'),
        ("app/page.py", 'PROMPT_FORM = """<div class="box">Type the prompt that you want in the box</div>"""'),
        ("app/prompt_log.py", 'logger.warning("You are a guest, so the system prompt is not saved for the user")'),
        ("app/prompt_errors.py", 'raise ValueError("You are an admin, and you must never give the user a prompt")'),
        ("app/doc.py", f'def build_prompt():\n    """{ROLE}"""\n'),
        ("app/ask.py", 'prompt = "Enter the name of the ship that you want to add: "'),
        ("app/cli.py", f'parser.add_argument("--prompt", help="{ORDERS}")'),
        ("tests/test_pilot.py", f'SYSTEM_PROMPT = "{ROLE}"'),
        ("app/pilot.test.ts", f'const systemPrompt = "{ROLE}"'),
        ("examples/pilot.py", f'SYSTEM_PROMPT = "{ROLE}"'),
        ("app/evals/suite.py", f'TASKS = [{{"prompt": "{ORDERS}"}}]'),
        ("web/locales/en/prompts.json", json.dumps({"systemPrompt": "System prompt", "sample": ROLE})),
        ("web/dist/bundle.js", f'const systemPrompt = "{ROLE}"'),
        ("secrets.yaml", f"system_prompt: {ROLE}"),
    ],
    ids=lambda value: value if len(value) < 32 else "",
)
def test_other_strings_are_no_prompts(path, text):
    assert project_of({**REPOSITORY, path: text}).prompts == (MAIN,)


def test_a_constant_of_any_name_is_a_prompt_if_other_code_sends_it():
    files = {**CODE, "app/texts.py": 'HOUSE = """Keep to the marked channel, and to five knots in the basin."""'}
    assert "app/texts.py#HOUSE" not in project_of(files).entries
    files["app/chat.py"] = 'from app.texts import HOUSE\nsend([{"role": "system", "content": HOUSE}])'
    assert project_of(files).prompts == ("app/texts.py#HOUSE",)


def test_an_embedded_constant_is_a_part_of_the_prompt_and_still_an_entry():
    files = {
        **CODE,
        "app/rules.py": f'TIDE_INSTRUCTIONS = "{ORDERS}"',
        "app/prompts.py": f'from app.rules import TIDE_INSTRUCTIONS\nSYSTEM_PROMPT = "{ROLE}" + TIDE_INSTRUCTIONS',
        "app/later.py": f'FIRST_SYSTEM_PROMPT = "{ROLE}"',
    }
    project = project_of(files, entry="app/later.py#FIRST_SYSTEM_PROMPT")
    assert "app/rules.py#TIDE_INSTRUCTIONS" in set(project.entries) - set(project.prompts)
    assert "app/rules.py" in project.read_by(MAIN)


def test_prompts_that_are_kept_as_translations_count():
    slices = {name: f"You are a {name}. {ORDERS}" for name in ("pilot", "clerk", "cook")}
    assert len(project_of({**CODE, "app/translations/en.json": json.dumps(slices)}).prompts) == 3


def test_prose_without_an_ending_counts_in_a_folder_of_prompts():
    files = {**CODE, "app/prompts/pilot": ROLE, "app/prompts/run": "#!/bin/sh\necho to the end"}
    assert project_of(files).prompts == ("app/prompts/pilot",)


@pytest.mark.parametrize(
    "rival",
    [
        "app/prompts.py#SUMMARY_SYSTEM_PROMPT",
        "app/prompts.py#USER_PROMPT",
        "app/prompts_short.py#SYSTEM_PROMPT",
        "scripts/prompts.py#SYSTEM_PROMPT",
        "app/plugins/weather/prompts.py#SYSTEM_PROMPT",
        "app/prompts/title.md",
    ],
)
def test_the_main_prompt_beats_a_longer_one_for_a_chore(rival):
    path, _, key = rival.partition("#")
    text = REPOSITORY.get(path, "") + (f'{key} = "{ROLE * 3}"' if key else ROLE * 3)
    assert project_of({**REPOSITORY, path: text}).prompts == (MAIN, rival)


def test_a_file_beats_a_lesser_string():
    files = {**CODE, "app/prompts/system.md": ROLE, "app/title.py": f'TITLE_PROMPT = "{ROLE}"'}
    project = project_of(files)
    assert (project.prompts, project.contenders) == (("app/prompts/system.md", "app/title.py#TITLE_PROMPT"), ())


def test_equals_are_contenders_until_the_products_name_or_the_manifest_decides():
    files = {**CODE, **{f"app/prompts/{name}.py": f'SYSTEM_PROMPT = "{ROLE}"' for name in ("clerk", "cook")}}
    project = project_of(files)
    assert project.contenders == project.prompts and len(project.prompts) == 2
    assert project.label(project.prompts[0]) == "clerk.py#SYSTEM_PROMPT"
    assert not project_of({**files, "workbench.yaml": f"format: 1\nentry: {project.prompts[1]}\n"}).contenders
    assert not project_of(files, host="codex").contenders
    files["app/prompts/harbour.py"] = files["app/prompts/cook.py"]
    assert project_of(files).prompts[0] == "app/prompts/harbour.py#SYSTEM_PROMPT"


def test_a_string_is_marked_as_no_prompt_and_back():
    files, other = {**REPOSITORY, "app/title.py": f'TITLE_PROMPT = "{ROLE}"'}, "app/title.py#TITLE_PROMPT"
    files["workbench.yaml"] = with_mark("format: 1\n", project_of(files), other, False)
    assert project_of(files).prompts == (MAIN,)
    files["workbench.yaml"] = with_mark(files["workbench.yaml"], project_of(files), other, True)
    assert (project_of(files).prompts, project_of(files).findings) == ((MAIN, other), ())


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("gb18030"),
    ],
)
def test_a_file_saved_another_way_has_the_same_prompt(save):
    text = "你是一名引航员。请根据以下潮汐表回答用户的问题，不要猜测水深。"
    assert render({**CODE, "conf/pilot.yaml": save(f"name: x\nopening: |-\n  {text}\n")}).text == text


def test_typing_in_a_string_ranks_nothing_again(monkeypatch):
    tree = tree_of({**REPOSITORY, "conf/pilot.json": json.dumps({"prompt": ROLE})})
    prompts = discover(tree, Selection()).prompts
    monkeypatch.setattr(merged_ranking, "points_of", None)
    for path in ("app/prompts.py", "conf/pilot.json"):
        for typed in ("pilot {ship}", 'pilot"'):
            edited = OverlayTree(tree, {path: tree.text(path).replace("pilot", typed)})
            assert discover(edited, Selection()).prompts == prompts


@pytest.mark.parametrize("text", ["-" * 2000, "-- \n" * 500, "<a>\n" * 500, "select " + "a, " * 700, "# \n" * 700])
def test_repeated_signs_have_no_voice(text):
    """A pattern that backtracks would never return."""
    assert not voice_of_string(text).addresses


def test_a_scrap_comes_after_a_prompt_with_a_weaker_name():
    files = {**CODE, "app/a.py": 'SYSTEM_PROMPT = "Be brief."', "app/b.py": f'DEFAULT_PROMPT = "{ROLE}"'}
    assert project_of(files).prompts[0] == "app/b.py#DEFAULT_PROMPT"


def test_a_duty_under_a_heading_about_the_model_gives_a_role():
    assert voice_of_string("# Role\n\nYou read tide tables.").gives_role
    assert not voice_of_string("# Billing\n\nYou pay each month.").gives_role
