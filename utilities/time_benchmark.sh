#!/bin/sh
# Runs a program that prints its own time five times, and reports the mean of the middle three.
# Exit status: 0 a time was reported; 1 a run failed or printed no time; 2 bad usage.
set -u

usage() {
  echo "usage: $0 \"COMMAND\""
  echo "COMMAND prints a time as its last line, as programs built with -DPOLYBENCH_TIME do."
}

fail() {
  echo "[ERROR] Run $run of '$benchmark' $1" >&2
  exit 1
}

# A shell reports a command's death by signal N as status 128 + N.
describe_status() {
  if [ "$1" -eq 126 ]; then
    echo "could not be executed (status 126)."
  elif [ "$1" -eq 127 ]; then
    echo "was not found (status 127)."
  elif [ "$1" -gt 128 ] && signal=$(kill -l "$1" 2>/dev/null); then
    echo "was killed by signal $signal (status $1)."
  else
    echo "exited with status $1."
  fi
}

# The C locale keeps the decimal point a point, without changing the benchmark's own locale.
c_awk() { LC_ALL=C awk "$@"; }

case ${1:-} in
  -h | --help) usage; exit 0 ;;
esac
if [ $# -ne 1 ] || [ -z "$1" ]; then
  usage >&2
  exit 2
fi
benchmark=$1

echo "[INFO] Running '$benchmark' five times"
measured=
for run in 1 2 3 4 5; do
  output=$(sh -c "$benchmark") || fail "$(describe_status $?)"
  last=$(printf '%s\n' "$output" | c_awk 'NF { $1 = $1; line = $0 } END { print line }')
  [ -n "$last" ] || fail "printed nothing. Was it built with -DPOLYBENCH_TIME?"
  printf '%s\n' "$last" | grep -Eq '^([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$' ||
    fail "ended with '$last', which is not a time."
  echo "[INFO] Run $run: $last"
  measured="$measured $last"
done

echo "$measured" | c_awk '{
  for (i = 1; i <= NF; i++) {
    for (j = i; j > 1 && sorted[j - 1] > $i + 0; j--) sorted[j] = sorted[j - 1]
    sorted[j] = $i + 0
  }
  mean = (sorted[2] + sorted[3] + sorted[4]) / 3
  if (mean == 0) {
    print "[ERROR] The runs took 0: too short for the timer. Use a larger dataset." | "cat >&2"
    exit 1
  }
  above = sorted[4] - mean
  below = mean - sorted[2]
  percent = 100 * (above > below ? above : below) / mean
  if (percent > 5)
    printf "[WARNING] One of the middle three runs is %.2f%% from their mean, over 5%%\n", percent
  else
    printf "[INFO] The middle three runs are within %.2f%% of their mean\n", percent
  printf "[INFO] Normalized time: %.8f\n", mean
}'
