# shellcheck shell=bash
# Keeps cli/target/paceproof.jar as new as the sources. Sourced by ./paceproof after toolchain.sh.

: "${pp_checkout:?}"
pp_jar=$pp_checkout/cli/target/paceproof.jar
# Lists the sources of the last good build, and is dated when that build began.
pp_stamp=$pp_checkout/cli/target/paceproof.sources

pp_find_sources() {
  find "$pp_checkout"/pom.xml "$pp_checkout"/*/pom.xml "$pp_checkout"/*/src/main \
    "$pp_checkout"/examples "$pp_checkout"/schema "$pp_checkout"/suites "$@"
}

# Folders are compared too: removing a file makes its folder newer.
pp_up_to_date() {
  [[ -f $pp_jar && -f $pp_stamp && -z $(pp_find_sources -newer "$pp_stamp") ]]
}

pp_build() {
  pp_up_to_date && return
  pp_say "building (the first time takes a minute or two)"
  mkdir -p "${pp_stamp%/*}"
  pp_find_sources -type f >"$pp_stamp.next"
  # Maven leaves a removed resource in its output, and so in the jar.
  if [[ -f $pp_stamp ]] && grep -qvxFf "$pp_stamp.next" "$pp_stamp"; then
    rm -rf "$pp_checkout"/*/target/classes "$pp_checkout"/*/target/*.jar
  fi
  if ! pp_maven -q -Dstyle.color=never -Dmaven.test.skip=true -Dassembly.skipAssembly package >&2 </dev/null; then
    pp_say "the build failed; Maven's messages are above"
    return 5
  fi
  mv "$pp_stamp.next" "$pp_stamp"
}
