"""`python -m puzzlebench` runs the program."""

import os
import signal
import subprocess
import sys

from ._program import find_program


def main() -> None:
    try:
        command = [find_program(), *sys.argv[1:]]
    except FileNotFoundError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches the program too, which must be left to finish.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
