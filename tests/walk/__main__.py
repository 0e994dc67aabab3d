"""A seeded random walk through the window: `python -m tests.walk --seed 7 --rounds 5 --steps 300 --hurried`."""

import argparse
import faulthandler
import os
import shutil
import sys
import tempfile
from multiprocessing.util import Finalize
from pathlib import Path

from PySide6.QtWidgets import QApplication

from tests.providers.scripted import ScriptedServer
from tests.walk.fence import enclose
from tests.walk.walker import FOLDERS, Walker


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help=f"{', '.join(FOLDERS)}; by default all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=1, help="how many seeds to take, counting up")
    parser.add_argument("--steps", type=int, default=200, help="in each walk")
    parser.add_argument("--hurried", action="store_true", help="rarely wait for the window; repeats less exactly")
    parser.add_argument("--patience", type=float, default=60, help="the seconds after which a step counts as a hang")
    args = parser.parse_args()

    faulthandler.enable()
    os.environ["QT_QPA_PLATFORM"] = "offscreen"  # the desktop's clipboard and programs are out of its reach
    failed = []
    folder = Path(tempfile.mkdtemp(prefix="walk-")).resolve()
    # It goes last of all, since the warm workers keep their socket in it.
    Finalize(None, shutil.rmtree, (folder, True), exitpriority=-1000)
    with ScriptedServer() as server:
        enclose(folder, server.url)
        app = QApplication([])
        app.setQuitOnLastWindowClosed(False)
        walker = Walker(folder, server, args.patience)
        for seed in range(args.seed, args.seed + args.rounds):
            for name in args.folders or FOLDERS:
                if faults := walker.walk(name, seed, args.steps, args.hurried):
                    failed.append(f"{name} --seed {seed} --steps {args.steps}{' --hurried' if args.hurried else ''}")
                    print("FAULT", *dict.fromkeys(faults), sep="\n", flush=True)
    for words in failed:
        print(f"To repeat: python -m tests.walk {words}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
