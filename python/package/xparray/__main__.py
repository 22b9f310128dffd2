"""The `xparray` command."""

import signal
import sys

from ._xparray import _command


def main() -> int:
    # Python's own handler would wait until the command had returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _command(["xparray", *sys.argv[1:]], sys.executable)


if __name__ == "__main__":
    sys.exit(main())
