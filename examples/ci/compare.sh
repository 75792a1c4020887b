#!/usr/bin/env bash
# Compares two commits of the repository that it is run in, on any CI service, and exits as `paceproof compare` does.
# OUT gets summary.md, junit.xml, result.json and evidence/. PACEPROOF names the program, if it is not on the PATH.
set -u
if (($# < 4)) || [[ -z $2 || -z $3 ]]; then
  echo "usage: compare.sh SPEC BASE HEAD OUT [FLAG...]; outside a pull request, name both commits" >&2
  exit 2
fi
spec=$1 base=$2 head=$3 out=$4 paceproof=${PACEPROOF:-paceproof}
shift 4

for commit in "$base" "$head"; do
  git cat-file -e "$commit^{commit}" 2>/dev/null || git fetch --quiet --no-tags origin -- "$commit" || exit 2
done
mkdir -p "$out" || exit 2
result=$("$paceproof" compare "$spec" --baseline-ref "$base" --candidate-ref "$head" --out "$out/evidence" --json "$@")
status=$?
[[ -n $result ]] || exit "$status"

printf '%s\n' "$result" >"$out/result.json"
"$paceproof" report "$out/evidence" --markdown "$out/summary.md" --junit "$out/junit.xml" || exit 5
[[ -z ${GITHUB_STEP_SUMMARY:-} ]] || cat "$out/summary.md" >>"$GITHUB_STEP_SUMMARY"
[[ -z ${GITHUB_OUTPUT:-} ]] || sed -n 's/^  "verdict" *: *"\([a-z_]*\)".*/verdict=\1/p' "$out/result.json" >>"$GITHUB_OUTPUT"
exit "$status"
