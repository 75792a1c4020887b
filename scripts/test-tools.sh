# shellcheck shell=bash
# Installs the programs that the product looks for on the PATH while it is tested. Sourced by ./paceproof-test after
# toolchain.sh. Servers and other programs that only tests run are installed when first needed, by CondaPackages.java.

# pp_test_tool PROGRAM PACKAGE: a failure is no error, because each test that needs the program then skips aloud.
pp_test_tool() {
  local prefix=${pp_tools:?}/$2 conda
  type -P "$1" >/dev/null && return
  if [[ ! -e $prefix/.complete ]] && conda=$(pp_find_conda); then
    pp_locked "$prefix.lock" pp_create "$conda" "$prefix" "$2"
  fi
  [[ ! -e $prefix/.complete ]] || export PATH=$PATH:$prefix/bin
}

pp_want_test_tools() {
  pp_test_tool git git
  pp_test_tool perl perl
  if [[ $OSTYPE == linux* ]]; then
    pp_test_tool ps procps-ng
    pp_test_tool bwrap bubblewrap
  fi
}
