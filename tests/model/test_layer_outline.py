from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.model.layer_outline import outline
from workbench.model.selection import Selection
from workbench.project.discovery import discover


def test_the_arms_of_other_modes_share_one_row(example):
    tree, selection = DiskTree(example()), Selection()
    [template] = outline(discover(tree, selection), assemble(tree, selection))[0].children
    folds = [row for row in template.children if "other mode" in row.label]
    assert [(fold.label, len(fold.children)) for fold in folds] == [("15 for other modes", 15)]
