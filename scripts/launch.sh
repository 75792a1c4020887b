# shellcheck shell=bash
# Starts the JVM, for a checkout and for a release alike. Sourced after toolchain.sh.

# JVM options, split at spaces. The commands that time requests have their own.
pp_plain_options="-XX:+UseSerialGC -Xms16m"
# Touching the heap first and leaving room for classes keep pauses short. With its usual inlining, the compiler
# works on the load client for ten seconds or more, and takes half of a lone core.
pp_timing_options="-XX:+UseSerialGC -Xms128m -XX:+AlwaysPreTouch -XX:MetaspaceSize=128m
  -XX:FreqInlineSize=50 -XX:InlineSmallCode=500 -XX:MaxInlineLevel=5"
# Parquet's and Temporal's libraries use Unsafe, of which the JVM would warn. The load client goes without it.
pp_library_options="--sun-misc-unsafe-memory-access=allow -Dio.netty.noUnsafe=true"

# pp_need_cache JAR: sets pp_cache to an AOT cache of these jars for this JDK, and makes it if need be.
# Each command's help is rendered with it, into $pp_cache.help.
pp_need_cache() {
  local folder=${1%/*} key
  key=$(printf '%s\n' "$1" "${pp_jdk:?}" "$(<"$pp_jdk/release")" | cksum)
  [[ -w $folder && -z ${pp_cache_in_home:-} ]] || folder=${pp_home:?}
  pp_cache=$folder/start/${key%% *}.aot
  # The JVM compares only sizes and dates, which a release unpacked over another can share with it.
  [[ -f $pp_cache && -z $(find "$1" "${1%/*}/lib" -cnewer "$pp_cache" 2>/dev/null) ]] && return
  mkdir -p "$folder/start" 2>/dev/null && [[ -w $folder/start ]] || return
  [[ ! -t 2 ]] || pp_say "making its start quicker (once, a few seconds)"
  # Writing the completion script loads every command.
  # An empty cache records a failure, which is then not repeated at every start.
  rm -rf "$pp_cache.help"
  if ! "$pp_jdk/bin/java" -XX:+UseSerialGC "-XX:AOTCacheOutput=$pp_cache.$$" -jar "$1" \
    completion --help-pages "$pp_cache.help" >/dev/null 2>&1 </dev/null || [[ ! -s $pp_cache.$$ ]]; then
    : >"$pp_cache.$$"
  fi
  mv -f "$pp_cache.$$" "$pp_cache"
  rm -f "$pp_cache.$$.config"
}

# pp_launch JAR ARGUMENT...
pp_launch() {
  local pp_options pp_page pp_aot=-XX:AOTMode=auto
  pp_need_cache "$1"
  [[ ! -s $pp_cache ]] || pp_aot=-XX:AOTCache=$pp_cache
  case ${2:-} in
    bench | vllm | compare | try | bisect | tune | ablate | qualify | resume | demo | calibrate | serve | worker) pp_options=$pp_timing_options ;;
    *) pp_options=$pp_plain_options ;;
  esac
  case ${*: -1} in
    -h | --help)
      pp_page="paceproof ${*:2:$#-2}"
      [[ $pp_page == */* || ! -s $pp_cache.help/$pp_page ]] || exec cat "$pp_cache.help/$pp_page"
      ;;
  esac
  # The JVM's own warnings go to standard output unless told otherwise, where they would spoil --json.
  # shellcheck disable=SC2086
  exec "$pp_jdk/bin/java" $pp_options $pp_library_options -Xlog:disable '-Xlog:all=warning,cds*=off,aot*=off:stderr' "$pp_aot" \
    -Dpicocli.disable.closures=true -jar "$@"
}
