"""time_benchmark.sh reports a time only when it got five."""

from pathlib import Path

import pytest

from library.building import UTILITIES, Finished, run

SCRIPT = UTILITIES / "time_benchmark.sh"


def benchmark(folder: Path, times: str) -> Finished:
    """Runs the script on a command that prints a line of chatter and the next of these times."""
    queue = folder / "queue"
    queue.write_text("\n".join(times.split()) + "\n")
    command = f"echo starting; head -n 1 {queue}; sed -i 1d {queue}"
    return run("env", "-C", folder, SCRIPT, command, TMPDIR=str(folder))


def test_the_middle_three_are_averaged_and_no_file_is_left(tmp_path: Path) -> None:
    finished = benchmark(tmp_path, "10.2 100 9.8 0.5 10.0")
    assert (finished.returncode, finished.stderr) == (0, "")
    assert finished.stdout.endswith("\n[INFO] Normalized time: 10.00000000\n")
    assert "WARNING" not in finished.stdout
    assert [file.name for file in tmp_path.iterdir()] == ["queue"]


def test_a_spread_over_five_percent_is_warned_of(tmp_path: Path) -> None:
    finished = benchmark(tmp_path, "1 0.94 1.06 2 0.1")
    assert "[WARNING] One of the middle three runs is 6.00%" in finished.stdout
    assert finished.stdout.endswith("[INFO] Normalized time: 1.00000000\n")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("echo 1.0; kill -KILL $$", "killed by signal KILL"),
        ("echo 1.0; exit 3", "exited with status 3"),
        ("./no-such-program", "was not found"),
        ("true", "printed nothing"),
        ("echo nan", "'nan', which is not a time"),
        ("echo 0.000000", "too short for the timer"),
    ],
)
def test_a_bad_run_fails_with_its_cause(command: str, cause: str) -> None:
    finished = run(SCRIPT, command)
    assert finished.returncode == 1
    assert cause in finished.stderr
    assert "Normalized" not in finished.stdout


def test_a_missing_command_is_bad_usage() -> None:
    finished = run(SCRIPT)
    assert finished.returncode == 2
    assert "usage" in finished.stderr
