"""A real Slurm with two nodes on this machine, with a key, ports and folders of its own."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from test_faulty_variants import wait_until

PATH = os.environ["PATH"] + ":/usr/sbin"
IS_INSTALLED = all(
    shutil.which(name, path=PATH) for name in ("munged", "slurmctld", "slurmd", "sbatch")
)
NODES = ("left", "right")

CONFIG = """
ClusterName=loopback
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={top}/munge.socket,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ReturnToService=2
KillWait=2
MailProg=/bin/true
StateSaveLocation={top}/state
SlurmctldPidFile={top}/controller.pid
SlurmdPidFile={top}/%n.pid
SlurmdSpoolDir={top}/%n
TmpFS={top}/%n
NodeName=left NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=2
NodeName=right NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=2
PartitionName=all Nodes=left,right Default=YES
PartitionName=right-only Nodes=right
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        listeners = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [listener.getsockname()[1] for listener in listeners]


class Cluster:
    def __init__(self, top):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SLURM", "SBATCH", "SQUEUE"))
        }
        self.environment = inherited | {"PATH": PATH, "SLURM_CONF": str(top / "slurm.conf")}
        # The nodes have one host name, so their ranks' files of shared memory would collide.
        self.environment |= {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}

    def ask(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def drain(self):
        self.ask("scancel", "--me")
        wait_until(lambda: not self.ask("squeue", "--noheader"))


@contextlib.contextmanager
def running_cluster():
    # Not under pytest's folder: a socket's path must be short.
    with contextlib.ExitStack() as stack:
        top = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm")))
        cluster = Cluster(top)
        log = stack.enter_context((top / "log").open("w"))

        def start(*command):
            daemon = subprocess.Popen(command, env=cluster.environment, stdout=log, stderr=log)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)

        for name in ("state", *NODES):
            (top / name).mkdir()
        (top / "munge.key").touch(0o600)
        (top / "munge.key").write_bytes(os.urandom(128))
        host = socket.gethostname().split(".")[0]
        (top / "slurm.conf").write_text(
            CONFIG.format(host=host, ports=free_ports(3), user=getpass.getuser(), top=top)
        )

        files = (f"--{kind}-file={top}/munge.{kind}" for kind in ("key", "pid", "seed"))
        start("munged", "--foreground", "--force", f"--socket={top}/munge.socket", *files)
        wait_until((top / "munge.socket").exists)
        start("slurmctld", "-D")
        for node in NODES:
            start("slurmd", "-D", "-N", node)
        try:
            wait_until(lambda: cluster.ask("sinfo", "-h", "-p", "all", "-o", "%D %t") == "2 idle\n")
        except AssertionError:
            raise AssertionError((top / "log").read_text()[-3000:]) from None
        stack.callback(cluster.drain)
        yield cluster
