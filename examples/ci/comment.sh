#!/usr/bin/env bash
# Keeps one comment on a pull request up to date. It needs curl, jq, GITHUB_TOKEN and GITHUB_REPOSITORY.
# The summary may come from a stranger's pull request, so it is cut short, and is only ever data here.
set -euo pipefail
if (($# != 2)) || [[ ! $1 =~ ^[0-9]+$ || ! -f $2 || -L $2 ]]; then
  echo "usage: comment.sh PULL_REQUEST_NUMBER SUMMARY.md" >&2
  exit 2
fi
issues=${GITHUB_API_URL:-https://api.github.com}/repos/$GITHUB_REPOSITORY/issues
marker='<!-- paceproof -->'

# The token goes by a descriptor, since a command line is open to every process.
api() { curl --silent --show-error --fail --header @<(printf 'Authorization: Bearer %s\n' "$GITHUB_TOKEN") "$@"; }

id=
for ((page = 1; page <= 30; page++)); do
  comments=$(api "$issues/$1/comments?per_page=100&page=$page")
  # Anyone can write the marker, so only the workflow's own comment counts.
  id=$(jq -r --arg marker "$marker" 'map(select(.user.login == "github-actions[bot]" and (.body | startswith($marker))))[0].id // empty' <<<"$comments")
  [[ -z $id && $(jq length <<<"$comments") == 100 ]] || break
done
[[ -z $id ]] && target=(--request POST "$issues/$1/comments") || target=(--request PATCH "$issues/comments/$id")

# What stands before the fold. A mention or a tag in it would act under the repository's name.
head -c 4000 "$2" | jq -Rs --arg marker "$marker" --arg run "${PACEPROOF_RUN_URL:-}" '
  split("<details>")[0] | gsub("<"; "&lt;") | gsub("@(?!&)"; "@&#8203;") | gsub("\\]\\("; "] (")
  | {body: ($marker + "\n" + . + (if $run == "" then "" else "\n[The whole report](" + $run + ")" end))}' |
  api --header 'Content-Type: application/json' --data-binary @- --output /dev/null "${target[@]}"
