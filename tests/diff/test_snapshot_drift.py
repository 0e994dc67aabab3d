import json

import pytest

from workbench.assembly.assemble import assemble
from workbench.assembly.freezing import freeze
from workbench.assembly.snapshots import read_snapshot
from workbench.errors import WorkbenchError
from workbench.files.tree import MemoryTree
from workbench.model.selection import Selection


@pytest.fixture
def snapshot():
    return freeze(MemoryTree({"main.j2": "潮汐时刻表\n{{ 1 }}".encode()}), Selection())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_snapshot_saved_another_way_gives_the_same_prompt(tmp_path, snapshot, encoding):
    (tmp_path / "s.json").write_bytes(snapshot.replace("\n", "\r\n").encode(encoding))
    selection = Selection(snapshot=read_snapshot(tmp_path / "s.json"))
    assert assemble(MemoryTree({"main.j2": b"Other {{ 2 }}"}), selection).text == "潮汐时刻表\n1"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace("潮汐", "海浪"), "corrupt"),
        (lambda text: text[:40], "corrupt"),
        (lambda text: json.dumps({**json.loads(text), "format": 9}), "format 9"),
        (lambda _: "\0\0", "isn't text"),
    ],
)
def test_a_spoilt_snapshot_is_refused_by_name(tmp_path, snapshot, spoil, message):
    (tmp_path / "s.json").write_text(spoil(snapshot), encoding="utf-8")
    with pytest.raises(WorkbenchError, match=f"s.json: .*{message}"):
        read_snapshot(tmp_path / "s.json")
