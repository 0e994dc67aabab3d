"""Shared by the tests of versions: a workspace's history, its bytes, and git repositories."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from workbench.history.operations import Versions
from workbench.project.discovery import detected_dialects, prompt_files

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git isn't installed")


def versions_of(folder, allowed=()):
    return Versions(folder, allowed, prompt_files, detected_dialects)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def entries(folder):
    """Each file's bytes, each link's target, and None for each empty folder; nothing of git's own."""
    found = {}
    for above, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (Path(above, name) for name in folders + files):
            name = path.relative_to(folder).as_posix()
            if path.is_symlink():
                found[name] = os.readlink(path)
            elif path.is_file():
                found[name] = path.read_bytes()
            elif not any(path.iterdir()):
                found[name] = None
    return found


def git(folder, *words, text=None):
    settings = ["user.name=Test", "user.email=test@example.invalid", "core.autocrlf=false", "init.defaultBranch=main"]
    return subprocess.run(
        ["git", *(word for setting in settings for word in ("-c", setting)), *map(str, words)],
        cwd=folder,
        env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"},
        input=text and text.encode(),
        capture_output=True,
        check=True,
    ).stdout.decode()


def commit(folder, message):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", message)
    return git(folder, "rev-parse", "HEAD").strip()
