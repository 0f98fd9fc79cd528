"""What `polybench` starts in the user's Python, for a variant in Python.

execute.py describe FILE FUNCTION...      says what the file needs, without running it
execute.py serve DESCRIPTION LIBRARY SOCKET
"""

import sys
from pathlib import Path

from polybench_executor.description import Description, describe

command, first, *rest = sys.argv[1:]
if command == "describe":
    sys.stdout.buffer.write(describe(Path(first), rest).as_bytes())
else:
    from polybench_executor.server import serve

    serve(Description.read(Path(first)), library=rest[0], socket=int(rest[1]))
