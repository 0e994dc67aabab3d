"""What every syntax has to get right for the editor."""

import pytest

from tests.prompts import attempt, project_of, render
from workbench.editing.completion import complete_template
from workbench.editing.line_lexer import State
from workbench.hosts.registry import DIALECTS
from workbench.templating.syntax import syntax_of


def offered(text, dialect):
    project = project_of({"main.j2": "Hello."}, dialect=dialect)
    return {offer.text for offer in complete_template(text, len(text), State(), project).offers}


@pytest.mark.parametrize("dialect", [name for name, dialect in DIALECTS.items() if dialect.has_blocks])
def test_every_filter_that_is_offered_exists_and_raises_no_finding(dialect):
    filters = syntax_of(DIALECTS[dialect]).vocabulary().filters
    text = "{% if false %}" + "".join(f"{{{{ x | {name} }}}}" for name in filters) + "{% endif %}"
    assembly = attempt({"main.j2": text}, dialect=dialect)
    assert len(filters) > 30 and (assembly.error, assembly.findings) == (None, ())


@pytest.mark.parametrize("dialect", ["workbuddy", "nunjucks"])
def test_nunjucks_is_offered_its_own_words_and_not_jinjas(dialect):
    assert "dump" in offered("{{ x | ", dialect) - offered("{{ x | ", "jinja")
    assert {"tojson", "map", "format"} <= offered("{{ x | ", "jinja") - offered("{{ x | ", dialect)
    assert offered("{% ", dialect) ^ offered("{% ", "jinja") == {
        "elseif",
        "with",
        "endwith",
        "switch",
        "case",
        "default",
        "endswitch",
        "verbatim",
        "endverbatim",
    }


def test_an_extensions_tags_are_offered_where_it_is_on():
    assert offered("{% ", "transformers") - offered("{% ", "jinja") == {"break", "continue", "generation"}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_literal_text_is_printed_as_it_is(dialect):
    text = "Use {{ name }}, {% if %} and ${#list[@]}; {{{ 5% $a too."
    assert render({"main.j2": syntax_of(DIALECTS[dialect]).literal(text)}, dialect=dialect).text == text


def test_plain_nunjucks_neither_trims_nor_decides_modes_early():
    files = {"main.j2": " {% if workMode === 'ask' and calm %}{{ calm }}{% endif %}\n"}
    values = {"workMode": "ask", "calm": True}
    assert [render(files, values, dialect=name).text for name in ("nunjucks", "workbuddy")] == [" true\n", ""]
