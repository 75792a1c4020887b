"""The `paceproof` command."""

import os
import signal
import sys

from paceproof import LAUNCHER


def main() -> None:
    # Python ignores these two, and every engine would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execvp("bash", ["bash", str(LAUNCHER), *sys.argv[1:]])


if __name__ == "__main__":
    main()
