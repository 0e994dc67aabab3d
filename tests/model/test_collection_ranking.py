from workbench.assembly.assemble import assemble
from workbench.files.tree import MemoryTree
from workbench.model.collection_ranking import contests
from workbench.model.selection import Selection

FILES = {
    "workbench.yaml": """\
collections:
  picked: {files: "skills/*.md", match: message, top: 1, budget: {chars: 4}}
layers:
  - {id: skills, value: picked}
  - {id: tone, text: Dry.}
  - {replaces: tone, text: Warm., author: user}
""",
    "skills/a.md": "---\ntags: [tide]\n---\nSecond.",
    "skills/b.md": "---\ntriggers: [tide]\ntags: [sea]\n---\nThe winner.",
    "skills/c.md": "Never.",
}


def test_scores_terms_reasons_and_cuts_are_listed():
    tree = MemoryTree({path: text.encode() for path, text in FILES.items()})
    picked, cuts = contests(assemble(tree, Selection(values={"message": "Sea tide?"})))
    assert picked.summary == "1 of 3 chosen"
    assert [(s.name, s.score, s.share, s.details) for s in picked.standings] == [
        ("b", "40", 1, ("trigger “tide” +30, tag “sea” +10",)),
        ("a", "10", 0.25, ("tag “tide” +10", "Out: ranked 2; the top 1 stay")),
        ("c", "0", 0, ("Out: nothing matches the message",)),
    ]
    assert [(s.name, s.details) for s in cuts.standings] == [("b", ("cut from 11 to 4 characters",))]
