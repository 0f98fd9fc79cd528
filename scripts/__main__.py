"""What `polybench report` and `polybench compare` start: python3 scripts COMMAND ..."""

import signal
import sys

from polybench_report.command_line import main

# Like the rest of the program, end quietly on Ctrl-C and when the reader of a pipe has gone.
signal.signal(signal.SIGINT, signal.SIG_DFL)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
sys.exit(main(sys.argv[1:]))
