import os
import sys

import pytest

pytest.register_assert_rewrite("product")

from product import BUILD  # noqa: E402

# The tests' ranks talk through shared memory and the loopback interface alone.
os.environ.update(OMPI_MCA_btl="self,vader", OMPI_MCA_oob_tcp_if_include="lo")
# The user's own tuning must not reach the tests, and PoCL need not compile anew for each.
os.environ.update(
    XDG_CACHE_HOME=str(BUILD / "test-cache"), POCL_CACHE_DIR=str(BUILD / "test-cache/pocl")
)
os.environ.setdefault("POLYBENCH_PYTHON", sys.executable)
os.environ["POLYBENCH_PROGRAM"] = str(BUILD / "polybench")
