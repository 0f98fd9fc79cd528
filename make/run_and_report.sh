#!/usr/bin/env bash
# The top-level `make run`:  run_and_report.sh BUILD_FOLDER [OPTION...]
# Its exit status is the run's, since a report that cannot be written costs no result.
set -u
build=$1
shift
polybench=$build/polybench

earlier=(--overwrite)
for option; do
  case $option in
    # These say where the results go, or may.
    -o* | --output* | --format* | --config* | -h | --help) exec "$polybench" run "$@" ;;
    --resume | --overwrite) earlier=() ;;
  esac
done

"$polybench" run "$@" --output "$build/results-unfinished.json" "${earlier[@]}"
status=$?
((status <= 1)) || exit "$status"

[[ ! -e $build/results.json ]] || mv -f "$build/results.json" "$build/results-previous.json"
mv -f "$build/results-unfinished.json" "$build/results.json"
rm -f "$build/report.html"
"$polybench" report "$build/results.json" -o "$build/report.html" >&2
exit "$status"
