import pytest

from workbench.diff.cache_prefix import shared_prefix
from workbench.errors import WorkbenchError
from workbench.files.disk import DiskTree
from workbench.files.tree import MemoryTree
from workbench.model.selection import Selection
from workbench.tokens import count

MANIFEST = """\
modes: {mode: [ask, plan]}
slots: {now: {volatile: true, default: noon}}
layers:
  - {id: role, text: 🌊 You help with tides.}
  - {cache_boundary: true}
  - {id: planning, file: plan.md, when: "mode == 'plan'"}
  - {id: clock, template: clock.j2}
"""
TREE = MemoryTree(
    {"workbench.yaml": MANIFEST.encode(), "plan.md": b"---\na: b\n---\nPlan first.", "clock.j2": b"Time:\n{{ now }}"}
)


def between(first, second, tree=TREE):
    return shared_prefix(tree, Selection(values=first), Selection(values=second))


def test_equal_requests_share_everything():
    prefix = between({"message": "Hi"}, {"message": "Hi"})
    assert prefix.breaker is None
    assert prefix.shared == prefix.total == count("🌊 You help with tides.\n\nTime:\nnoon") + count("Hi")


@pytest.mark.parametrize(("modes", "cause"), [(("ask", "plan"), "second"), (("plan", "ask"), "first")])
def test_the_layer_that_only_one_side_has_is_blamed(modes, cause):
    prefix = between(*({"mode": mode} for mode in modes))
    assert (prefix.breaker.name, prefix.breaker.file, prefix.breaker.line) == ("planning", "plan.md", 4)
    assert f"Only the {cause}" in prefix.breaker.cause
    assert 'mode is "ask"' in prefix.breaker.cause
    assert prefix.marked == count("🌊 You help with tides.")


def test_a_changing_slot_is_blamed_at_its_tag():
    prefix = between({"now": "10:00"}, {"now": "10:05"})
    assert (prefix.breaker.name, prefix.breaker.file, prefix.breaker.line) == ("now", "clock.j2", 2)
    assert prefix.shared == count("🌊 You help with tides.\n\nTime:\n10:0")
    assert prefix.breaker.after == ("0", "5")


def test_another_message_breaks_only_the_turn_but_a_volatile_slot_is_named():
    prefix = between({"message": "Hi"}, {"message": "Bye"})
    assert (prefix.breaker.place, prefix.breaker.file) == ("turn", "")
    assert prefix.shares[1].shared == prefix.shares[1].total
    assert prefix.volatile == ("now",)


def test_a_longer_history_ends_the_prefix_in_the_history():
    said = [{"role": "user", "text": "Hi"}, {"role": "assistant", "text": "Hello"}]
    prefix = between({"message": "Hi"}, {"history": said, "message": "Bye"})
    assert prefix.breaker.place == "history"
    assert prefix.shares[2].shared == count("Hi")


def test_the_companions_mode_prefix_changes_its_first_bytes(example):
    prefix = between({"message": "Hello"}, {"message": "Go step by step"}, DiskTree(example("companion")))
    assert (prefix.breaker.place, prefix.breaker.name) == ("system", "style")
    assert prefix.shared == prefix.shares[0].total > 0
    assert prefix.marked == 0


def test_narrowed_tools_come_before_the_system_prompt(example):
    tree = DiskTree(example("companion"))
    prefix = between({"message": "Hello"}, {"message": "Remind me daily"}, tree)
    assert (prefix.breaker.place, prefix.shared) == ("tools", 0)
    assert "scheduling" in prefix.breaker.cause
    assert prefix.breaker.name in tree.text(prefix.breaker.file).split("\n")[prefix.breaker.line - 1]


def test_a_side_that_fails_is_an_error():
    with pytest.raises(WorkbenchError, match="no scenario"):
        shared_prefix(TREE, Selection(), Selection(scenario="gone"))
