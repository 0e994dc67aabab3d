"""Keeps a walk, and its workers, inside one folder and away from every server but its own."""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from tests import warm_workers
from workbench.providers.endpoints import Endpoint
from workbench.worker import client, launch

_FOLDER, _SERVER = "WALK_FOLDER", "WALK_SERVER"
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Each audited call that changes the disk, with the positions of its paths and of the folders that they start from.
_CHANGES = {
    "os.mkdir": ((0, 2),),
    "os.remove": ((0, 1),),
    "os.rmdir": ((0, 1),),
    "os.rename": ((0, 2), (1, 3)),
    "os.symlink": ((1, 2),),
    "os.link": ((1, 3),),
    "os.chmod": ((0, 2),),
    "os.chown": ((0, 3),),
    "os.utime": ((0, 3),),
}
_PROGRAMS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.startfile")


def enclose(folder, server_url):
    """For the rest of this process. Whatever endpoint the walk sets up, its requests go to `server_url`."""
    for name in ("HOME", "USERPROFILE", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
        os.environ[name] = str(folder / "user")
    (folder / "user").mkdir()
    for name in [name for name in os.environ if name.upper().endswith(("_KEY", "_TOKEN", "_PROXY"))]:
        del os.environ[name]
    os.environ.update({_FOLDER: str(folder), _SERVER: server_url, "TMPDIR": str(folder)})
    os.environ.update(PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring", PYTHONDONTWRITEBYTECODE="1")
    sys.dont_write_bytecode, tempfile.tempdir = True, str(folder)

    spawn = warm_workers.WarmChild if warm_workers.AVAILABLE else launch.spawn
    launch.spawn = lambda preload, note: spawn((f"{__name__}.stand_guard", *preload), note)

    def ours(value):
        return replace(value, url=server_url, key_variable="", keyring=False) if isinstance(value, Endpoint) else value

    def redirected(method):
        return lambda worker, job, *args, **options: method(worker, job, *map(ours, args), **options)

    client.Worker.run, client.Worker.stream = redirected(client.Worker.run), redirected(client.Worker.stream)
    stand_guard()


def breaches(folder):
    """What any process was refused."""
    log = folder / "breaches.txt"
    return log.read_text(encoding="utf-8").splitlines() if log.exists() else []


def stand_guard():
    folder, server = Path(os.environ[_FOLDER]), urlsplit(os.environ[_SERVER])

    def inside(path):
        return isinstance(path, int) or Path(os.path.realpath(os.fsdecode(path))).is_relative_to(folder)

    def permits(event, args):
        if event == "open":
            return not args[2] & _WRITING or args[0] == os.devnull or inside(args[0])
        if event in _CHANGES:
            return all(args[start] not in (-1, None) or inside(args[path]) for path, start in _CHANGES[event])
        if event in ("socket.connect", "socket.sendto"):
            return inside(args[1]) if isinstance(args[1], str) else args[1][:2] == (server.hostname, server.port)
        if event in ("socket.getaddrinfo", "socket.gethostbyname"):
            return os.fsdecode(args[0]) == server.hostname
        return event not in _PROGRAMS or (event == "subprocess.Popen" and "s.serve(" in str(args[1]))

    def guard(event, args):
        if event == "subprocess.Popen" and args[0] == "uname":
            raise PermissionError  # the providers' clients ask `platform` for the processor, and do without
        if not permits(event, args):
            with (folder / "breaches.txt").open("a", encoding="utf-8") as log:
                print(event, repr(args)[:300], file=log)
            raise PermissionError(f"The walk may not do this: {event}")

    sys.addaudithook(guard)
