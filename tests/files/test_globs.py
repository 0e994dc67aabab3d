"""The manifest's file patterns."""

from fnmatch import fnmatchcase

from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.files.globs import matches

NAMES = ["a", "b.md", "ab", "#a", "!a", "a b", "[a", "潮.md", ".x"]
STEPS = [*NAMES, "*", "**", "*.md", "a*", "?", "[ab]", "[!a]*"]


def fits(parts, steps):
    """The rule as the manual gives it: `*` stays within a folder, and `**` crosses folders."""
    if steps == ["**"]:
        return bool(parts)
    if not (parts and steps):
        return not (parts or steps)
    if steps[0] == "**":
        return fits(parts, steps[1:]) or fits(parts[1:], steps)
    return fnmatchcase(parts[0], steps[0]) and fits(parts[1:], steps[1:])


@settings(max_examples=1500)
@given(
    st.lists(st.sampled_from(NAMES), min_size=1, max_size=3), st.lists(st.sampled_from(STEPS), min_size=1, max_size=3)
)
def test_a_pattern_matches_step_by_step(parts, steps):
    assert matches("/".join(parts), "/".join(steps)) == fits(parts, steps)
