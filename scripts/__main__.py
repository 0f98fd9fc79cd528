"""What `polybench` starts for its commands in Python: python3 scripts COMMAND ..."""

import signal
import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "python"))

from polybench_grading import command_line as grading
from polybench_lab.report import command_line as reports

# Like the rest of the program, end quietly on Ctrl-C and when the reader of a pipe has gone.
signal.signal(signal.SIGINT, signal.SIG_DFL)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
is_grading = len(sys.argv) > 1 and sys.argv[1] in grading.COMMANDS
sys.exit((grading if is_grading else reports).main(sys.argv[1:]))
