"""The `trackbound` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command with this program's arguments, and gives its exit status."""
    # The command handles Ctrl-C itself. Python would only note it for later.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["trackbound", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
