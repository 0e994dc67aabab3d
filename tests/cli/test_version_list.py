def test_a_version_that_only_repeats_the_one_before_a_restore_is_not_listed(cli, tmp_path):
    folder = tmp_path / "folder"
    folder.mkdir()
    for name in ("spring", "neap"):
        (folder / "system.md").write_text(f"You keep the {name} tide tables.")
        cli("version", "save", folder, name)
    cli("version", "restore", folder, "spring")
    titles = [line.split("  ")[-1] for line in cli("version", "list", folder)[1].splitlines()]
    assert titles == ["Restored spring", "neap", "spring"]
