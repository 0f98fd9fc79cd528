import os

import pytest

pytest.register_assert_rewrite("product")

# The tests' ranks talk through shared memory and the loopback interface alone.
os.environ.update(OMPI_MCA_btl="self,vader", OMPI_MCA_oob_tcp_if_include="lo")
