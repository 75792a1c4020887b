# shellcheck shell=bash
# Keeps cli/target/paceproof.jar as new as the sources. Sourced by ./paceproof after toolchain.sh.

: "${pp_checkout:?}"
pp_jar=$pp_checkout/cli/target/paceproof.jar
pp_archive=$pp_checkout/cli/target/paceproof.jsa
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
  if ! pp_maven -q -Dstyle.color=never -Dmaven.test.skip=true package >&2 </dev/null; then
    pp_say "the build failed; Maven's messages are above"
    return 5
  fi
  pp_archive_classes
  mv "$pp_stamp.next" "$pp_stamp"
}

# A class-data archive shortens every later start. The JVM ignores one that is missing or does not fit the jars.
pp_archive_classes() {
  rm -f "$pp_archive"
  if "${pp_jdk:?}/bin/java" -XX:+UseSerialGC "-XX:ArchiveClassesAtExit=$pp_archive.next" -jar "$pp_jar" --help \
    >/dev/null 2>&1 </dev/null && [[ -f $pp_archive.next ]]; then
    mv -f "$pp_archive.next" "$pp_archive"
  fi
  rm -f "$pp_archive.next"
}
