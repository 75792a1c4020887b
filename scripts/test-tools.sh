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

# Like a test whose real part is missing, it is skipped aloud without its tools, and fails then in CI.
pp_lint_python() {
  local scripts=() script
  pp_test_tool ruff ruff
  pp_test_tool mypy mypy
  if ! type -P ruff mypy >/dev/null; then
    pp_say "the Python lint was SKIPPED: install ruff and mypy"
    [[ -z ${CI:-} ]]
    return
  fi
  for script in "${pp_checkout:?}"/benchmarks/*; do
    [[ $(head -n 1 "$script") != '#!'*python* ]] || scripts+=("$script")
  done
  scripts+=("$pp_checkout/python/paceproof" "$pp_checkout/python/build_wheel.py")
  ruff check --quiet --no-cache --config "$pp_checkout/pyproject.toml" "${scripts[@]}" &&
    mypy --strict --scripts-are-modules --ignore-missing-imports --no-error-summary --cache-dir /dev/null "${scripts[@]}"
}

pp_want_test_tools() {
  pp_test_tool git git
  pp_test_tool perl perl
  if [[ $OSTYPE == linux* ]]; then
    pp_test_tool ps procps-ng
    pp_test_tool bwrap bubblewrap
  fi
}
