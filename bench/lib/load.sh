# shellcheck shell=bash
# Loads. Each takes ADDRESS HOST SECONDS, prints how many requests or messages were answered, and fails if one wasn't.

# wrk_load ADDRESS HOST SECONDS PATH [WRK_ARGUMENT...]
wrk_load() {
  local report
  report=$(wrk --threads 1 --connections 64 --duration "$3" --timeout 20 --header "Host: $2" "${@:5}" "http://$1$4")
  [[ $report != *Non-2xx* && $report != *'Socket errors'* ]] || fail "requests failed: $report"
  awk '/requests in/ { print $1 }' <<<"$report"
}

load_http() { wrk_load "$@" /; }

load_mebibyte() { wrk_load "$@" /files/mebibyte --connections 8; }

load_new_connections() { wrk_load "$@" / --header 'Connection: close'; }

# Each connection asks once a second, on average.
load_open_connections() {
  echo 'function delay() return math.random(2000) end' >"$WORK/pause.lua"
  wrk_load "$@" / --connections 10000 --script "$WORK/pause.lua"
}

load_grpc() {
  local report
  report=$(h2load --clients 8 --max-concurrent-streams 8 --duration "$3" --data "$WORK/files/reply" --header ":authority: $2" \
    --header 'content-type: application/grpc' --header 'te: trailers' "http://$1/files/reply")
  [[ $report == *' 0 failed, 0 errored'*' 0 4xx, 0 5xx'* ]] || fail "calls failed: $report"
  awk '/^status codes:/ { print $3 }' <<<"$report"
}

load_websocket() { tool Chatter "$@"; }

# cost PIDS LOAD...: the microseconds of CPU that these processes spend on each of the load's requests.
cost() {
  local pids before count
  read -ra pids <<<"$1"
  before=$(cpu_micros "${pids[@]}")
  count=$("${@:2}")
  calc "($(cpu_micros "${pids[@]}") - $before) / $count"
}
