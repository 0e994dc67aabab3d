from workbench.files.decoding import decode
from workbench.files.headers import header_fields
from workbench.personas import row_edits
from workbench.personas.field_values import all_fields, bullet_fields, set_named
from workbench.personas.fields import form_fields
from workbench.personas.persona_parser import parse


def real_files(corpus):
    sets = [folder for kind in ("agents", "souls", "skills", "mdc") for folder in corpus.glob(f"{kind}-*")]
    files = sorted(path for folder in sets for path in folder.rglob("*") if path.is_file())
    assert files
    return files


def test_real_files_come_back_byte_for_byte(corpus):
    for path in real_files(corpus):
        file = decode(path.read_bytes())
        persona = parse(file.text)
        for card, own in enumerate(persona.cards):
            for index, row in enumerate(own.rows):
                persona = row_edits.set_row(persona, card, index, row.value)
        assert file.edited(persona.text).to_bytes() == path.read_bytes(), path


def test_setting_any_text_field_of_a_real_file_changes_that_value_alone(corpus):
    for path in real_files(corpus):
        text = decode(path.read_bytes()).text
        header = [f.path[0] for f in form_fields(header_fields(text)) if len(f.path) == 1 and isinstance(f.value, str)]
        for name in [*header, *list(bullet_fields(parse(text)))[:3]]:
            edited = set_named(text, name, "新: value")
            before, after = all_fields(text), all_fields(edited)
            assert after.pop(name).strip() == "新: value", (path, name)
            old = before.pop(name)
            assert after == before, (path, name)
            start, _, end = edited.partition("新: value")
            start, end = start.removesuffix('"').removesuffix(" "), end.removeprefix('"')
            assert text.startswith(start) and text.endswith(end), (path, name)
            replaced = text[len(start) : len(text) - len(end)]
            assert [c for c in replaced if c.isalnum()] == [c for c in old if c.isalnum()] or "\\" in replaced
