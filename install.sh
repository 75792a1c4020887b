#!/usr/bin/env bash
# Builds Paceproof from a git URL, or from the checkout that holds this file, and installs it for one user.
set -eu

usage="usage: install.sh [--prefix DIR] [--ref BRANCH_OR_TAG] [GIT_URL | RELEASE.tar.gz]"
fail() {
  printf 'install.sh: %s\n' "$*" >&2
  exit 2
}

root=~/.local
ref=
from=
while (($#)); do
  case $1 in
    --prefix | --ref)
      (($# > 1)) || fail "$1 needs a value; $usage"
      if [[ $1 == --ref ]]; then ref=$2; else root=$2; fi
      shift
      ;;
    -h | --help) echo "$usage" && exit ;;
    -*) fail "there is no flag $1; $usage" ;;
    *) from=$1 ;;
  esac
  shift
done
if ! mkdir -p "$root/bin" "$root/lib" "$root/share/bash-completion/completions" || [[ ! -w $root/lib ]]; then
  fail "cannot write to $root; name another place with --prefix"
fi
root=$(cd -P "$root" && pwd)
# Beside its place, so that one rename puts it there.
work=$(mktemp -d "$root/lib/.paceproof.XXXXXX")
trap 'rm -rf "$work"' EXIT

archive=$from
if [[ $from != *.tar.gz ]]; then
  if [[ -n $from ]]; then
    pp_checkout=$work/checkout
    git clone --quiet --depth 1 ${ref:+--branch "$ref"} -- "$from" "$pp_checkout" </dev/null ||
      fail "git could not clone it; check the URL and --ref"
  else
    [[ -z $ref ]] || fail "--ref needs a git URL"
    pp_checkout=$(cd -P "$(dirname "${BASH_SOURCE[0]:-.}")" && pwd)
  fi
  [[ -f $pp_checkout/cli/src/release/assembly.xml ]] || fail "that is not Paceproof's source; $usage"
  (
    set +e
    # shellcheck source=scripts/toolchain.sh
    . "$pp_checkout/scripts/toolchain.sh"
    pp_need_jdk
    pp_need_maven
    pp_say "building (a minute or two)"
    rm -f "$pp_checkout"/cli/target/paceproof-*.tar.gz
    pp_maven -q -Dstyle.color=never -Dmaven.test.skip=true package >&2 </dev/null
  ) || fail "the build failed; its messages are above"
  archive=$(echo "$pp_checkout"/cli/target/paceproof-*.tar.gz)
fi

mkdir "$work/new"
if ! tar -xzf "$archive" -C "$work/new" --no-same-owner || [[ ! -x $(echo "$work"/new/*/bin/paceproof) ]]; then
  fail "$archive is not a release of Paceproof"
fi
name=$(ls "$work/new")
[[ ! -e $root/lib/$name ]] || mv "$root/lib/$name" "$work/old"
mv "$work/new/$name" "$root/lib/$name"
ln -sfn "../lib/$name/bin/paceproof" "$root/bin/paceproof"
# This first run also makes the AOT cache.
"$root/bin/paceproof" completion >"$root/share/bash-completion/completions/paceproof" </dev/null

echo "Installed $name as $root/bin/paceproof. Next: paceproof demo"
[[ :$PATH: == *":$root/bin:"* ]] || echo "First add $root/bin to your PATH."
