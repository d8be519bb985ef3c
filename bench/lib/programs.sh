# shellcheck shell=bash
# Starting, watching and stopping programs.

fail() {
  echo "bench: $*" >&2
  exit 1
}

need() {
  local program
  for program; do command -v "$program" >/dev/null || fail "install $program"; done
}

await() {
  local deadline=$((SECONDS + 180))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.1
  done
}

stop() {
  kill "$1" 2>/dev/null || true
  wait "$1" || true
}

# tool CLASS [ARGUMENT...]: one of the programs in bench/src.
tool() {
  "$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED \
    -cp "$ROOT/bench/target/bench.jar" "dev.sluice.bench.$1" "${@:2}"
}

# cpu_micros PID...: user and system time of all their threads.
cpu_micros() {
  local pid
  for pid; do cat "/proc/$pid/stat"; done |
    awk -v hertz="$(getconf CLK_TCK)" '{ ticks += $14 + $15 } END { printf "%.0f\n", ticks / hertz * 1e6 }'
}

resident_mib() { awk '/^VmRSS/ { print int($2 / 1024) }' "/proc/$1/status"; }

free_port() {
  local port
  for port in $(shuf -i 30000-32000 -n 100); do
    grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6 || break
  done
  echo "$port"
}
