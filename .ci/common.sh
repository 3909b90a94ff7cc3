# shellcheck shell=bash
# Sourced by the scripts beside it. Each prints a line that starts with "ok" or "not ok" for every check, for .ci/run to
# count, and ends with "finish".
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

failures=0

# check NAME COMMAND...
check() {
  if "${@:2}"; then
    echo "ok - $1"
  else
    echo "not ok - $1"
    failures=$((failures + 1))
  fi
}

# quietly COMMAND...: shows what it prints as comments, less ninja's progress.
quietly() {
  "$@" 2>&1 | sed '/^\[[0-9]/d; s/^/# /'
}

# labelled LABEL COMMAND...: puts LABEL before the name of each test that it lists.
labelled() {
  "${@:2}" > >(sed -E "s/^(not )?ok [0-9]+ /&$1: /")
  wait $!
}

# report_tests BUILD STATUS: lists the tests of the last "meson test" in BUILD, which ended with STATUS.
report_tests() {
  local log=$1/meson-logs/testlog.txt
  grep -sE '^(not )?ok ' "$log"
  (($2 == 0)) && return
  failures=$((failures + 1))
  grep -qs '^not ok ' "$log" || echo "not ok - $1 did not build, or a test crashed"
}

# run_tests BUILD [OPTIONS]: "meson test", with a line for each test.
run_tests() {
  rm -f "$1/meson-logs/testlog.txt"
  meson test -C "$1" --print-errorlogs "${@:2}" | sed 's/^/# /'
  report_tests "$1" "$?"
}

finish() {
  exit $((failures > 0))
}
