# shellcheck shell=bash
# Finds or installs a JDK 25 and Maven. Sourced by every other script; those that run Maven set pp_checkout.
#
# Engines inherit the caller's environment and it is part of their identity, so nothing here exports a variable,
# and every global has the prefix pp_. Written for bash 3.2, which macOS ships.

# The same rule as Home.java.
if [[ -n ${PACEPROOF_HOME:-} ]]; then
  pp_home=$PACEPROOF_HOME
elif [[ $OSTYPE == darwin* ]]; then
  pp_home=~/Library/Application\ Support/paceproof
elif [[ ${XDG_DATA_HOME:-} == /* ]]; then
  pp_home=$XDG_DATA_HOME/paceproof
else
  pp_home=~/.local/share/paceproof
fi
[[ $pp_home == /* ]] || pp_home=$PWD/$pp_home
pp_tools=$pp_home/tools

pp_say() { printf 'paceproof: %s\n' "$*" >&2; }

# pp_locked LOCK COMMAND...: runs COMMAND alone. The lock is a link to its holder's pid, so a killed holder is noticed.
pp_locked() (
  lock=$1
  shift
  if ! mkdir -p "${lock%/*}" || [[ ! -w ${lock%/*} ]]; then
    pp_say "cannot write to ${lock%/*}; make it writable"
    exit 2
  fi
  told=
  until ln -sn "$$" "$lock" 2>/dev/null; do
    if ! holder=$(readlink "$lock"); then
      ln -sn "$$" "$lock" && break
      [[ -L $lock ]] || exit 2
    elif ! kill -0 "$holder" 2>/dev/null && ! ps -p "$holder" >/dev/null 2>&1; then
      [[ $(readlink "$lock") != "$holder" ]] || rm -f "$lock"
    else
      [[ -n $told ]] || pp_say "waiting for process $holder, which holds $lock"
      told=yes
      sleep 0.2
    fi
  done
  trap 'rm -f "$lock"' EXIT
  "$@"
)

# Reads the version from the release file, since starting a JVM to ask would cost more than all the rest.
pp_try_jdk() {
  local pp_line
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while read -r pp_line; do
    if [[ $pp_line == 'JAVA_VERSION="25'[.\"-]* ]]; then
      pp_jdk=$1
      return 0
    fi
  done <"$1/release"
  return 1
}

pp_find_jdk() {
  local pp_place
  pp_try_jdk "${JAVA_HOME:-}" && return
  if pp_place=$(type -P javac); then
    pp_try_jdk "${pp_place%/bin/javac}" && return
    [[ -L $pp_place ]] && pp_place=$(readlink -f "$pp_place" 2>/dev/null) &&
      pp_try_jdk "${pp_place%/bin/javac}" && return
  fi
  for pp_place in /usr/lib/jvm/* /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/*; do
    pp_try_jdk "$pp_place" && return
  done
  [[ -e $pp_tools/jdk/.complete ]] && pp_try_jdk "$pp_tools/jdk/lib/jvm" && return
  [[ -x /usr/libexec/java_home ]] && pp_try_jdk "$(/usr/libexec/java_home -v 25 2>/dev/null)"
}

pp_find_maven() {
  pp_mvn=$(type -P mvn) && return
  for pp_mvn in "${MAVEN_HOME:-/nonexistent}/bin/mvn" \
    "${SDKMAN_DIR:-${HOME:-}/.sdkman}/candidates/maven/current/bin/mvn"; do
    [[ -x $pp_mvn ]] && return
  done
  pp_mvn=$pp_tools/maven/bin/mvn
  [[ -e $pp_tools/maven/.complete && -x $pp_mvn ]]
}

pp_find_conda() {
  local conda
  for conda in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
    type -P "$conda" && return
  done
  return 1
}

# pp_create CONDA PREFIX ARGUMENT...: a prefix cannot be moved into place, so a last file says that it is whole.
pp_create() {
  local conda=$1 prefix=$2
  shift 2
  [[ -e $prefix/.complete && -d $prefix/bin ]] && return
  pp_say "installing ${*: -1} from conda-forge in $prefix"
  rm -rf "$prefix"
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 </dev/null &&
    touch "$prefix/.complete"
}

# pp_install NAME WHAT BREW_FORMULA APT_PACKAGE CONDA_ARGUMENT...
pp_install() {
  local name=$1 what=$2 line="sudo apt-get install $4" conda
  [[ $OSTYPE != darwin* ]] || line="brew install $3"
  shift 4
  conda=$(pp_find_conda) && pp_locked "$pp_tools/$name.lock" pp_create "$conda" "$pp_tools/$name" "$@" && return
  pp_say "$what is needed, and could not be installed with micromamba, mamba or conda. Run: $line"
  exit 2
}

pp_need_jdk() {
  pp_find_jdk && return
  pp_install jdk "a JDK 25" openjdk@25 openjdk-25-jdk-headless openjdk=25
  pp_find_jdk && return
  pp_say "$pp_tools/jdk holds no JDK 25; delete that folder and run this again"
  exit 2
}

pp_need_maven() {
  pp_find_maven && return
  # Maven's one dependency is a JDK, and there is one already.
  pp_install maven Maven maven maven --no-deps maven
  pp_find_maven && return
  pp_say "$pp_tools/maven holds no Maven; delete that folder and run this again"
  exit 2
}

pp_maven() (
  cd "${pp_checkout:?}" || exit
  # A conda JDK brings its own trust store, which lacks the authorities that this machine's owner added.
  for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
    if [[ $pp_jdk == "$pp_tools"/* && -r $store ]]; then
      export MAVEN_OPTS="-Djavax.net.ssl.trustStore=$store ${MAVEN_OPTS:-}"
    fi
  done
  # Maven otherwise ends with a terminal escape, even into a file.
  MAVEN_OPTS="-Djansi.noreset=true ${MAVEN_OPTS:-}" JAVA_HOME=$pp_jdk exec "$pp_mvn" -B "$@"
)
