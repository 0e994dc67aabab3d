import json

import pytest

from tests.prompts import layer, order, render


@pytest.fixture
def agent(example):
    return example("portfolio-agent")


def holdings(assembly):
    return [name for name in ("青禾水务", "远帆冷链", "白塔光学") if name in assembly.text]


def test_the_sections_tell_rules_from_reference(agent):
    names = ["role", "framework", "hard-rules", "counter-examples", "output-style"]
    assembly = render(agent)
    assert order(assembly, *names) == names
    assert (layer(assembly, "framework").role, layer(assembly, "hard-rules").role) == ("reference", "rule")


def test_a_stock_code_pulls_in_its_profile(agent):
    assembly = render(agent, {"message": "持仓里的990202怎么样"})
    assert holdings(assembly) == ["远帆冷链"]
    assert "冷库" in assembly.text


def test_a_portfolio_word_without_a_code_pulls_in_the_overview(agent):
    assert len(holdings(render(agent, {"message": "配比合理吗"}))) == 3
    assert holdings(render(agent, {"message": "你好"})) == []


def test_the_examples_own_check_fails_without_the_overview_rule(agent, cli):
    manifest = agent / "workbench.yaml"
    manifest.write_bytes(b"".join(row for row in manifest.read_bytes().splitlines(True) if b"id: overview" not in row))
    status, out, _ = cli("check", agent)
    assert status == 1
    assert "a portfolio question sees every holding" in out


def test_a_keyword_swaps_in_a_dedicated_prompt(agent):
    assert render(agent, scenario="回测").files == ("scenes/backtest.md",)


def test_the_last_rounds_have_no_tools_and_a_stuck_loop_gets_a_nudge(agent):
    assert [len(render(agent, {"iterations_left": left}).tools) for left in (3, 2)] == [3, 0]
    assert [order(render(agent, {"stuck": stuck}), "nudge") for stuck in (False, True)] == [[], ["nudge"]]


def test_a_tool_description_that_lacks_a_part_is_a_hint(agent, cli):
    (agent / "tools.json").write_text(
        '[{"name": "get_quote", "description": "用于查询一只股票的最新价格。"}]', encoding="utf-8"
    )
    findings = json.loads(cli("check", agent, "--format", "json")[1])["findings"]
    assert {(finding["rule"], finding["severity"]) for finding in findings} == {("tool-description", "hint")}
