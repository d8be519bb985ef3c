# shellcheck shell=bash
# CPU per request: the activator beside HAProxy, in front of the same apps.

measure_proxy() {
  need haproxy wrk h2load
  ulimit -n "$(ulimit -Hn)"
  mkdir "$WORK/files"
  head -c 1M /dev/urandom >"$WORK/files/mebibyte"
  printf '\0\0\0\0\16\n\14Hello World!' >"$WORK/files/reply"
  {
    nginx_service fast "$ONE_POD"
    nginx_service grpc "$ONE_POD" h2c
    nginx_service limited "$ONE_POD" http1 'containerConcurrency: 32,'
    manifest echo "$ONE_POD" "containers: [{image: process,
      command: ['$JAVA', -cp, '$ROOT/bench/target/bench.jar', dev.sluice.bench.Echo]}]"
  } >"$WORK/apps.yaml"
  up "$WORK/proxy" --activators 2 "$WORK/apps.yaml"

  echo "CPU per request or message: the activator against $(haproxy -v | sed -n '1s/ - .*//p')"
  local load
  for load in ${LOADS:-http grpc websocket mebibyte open_connections new_connections hard_limit}; do
    case $load in
      http) beside_haproxy http fast 1.25 ;;
      grpc) beside_haproxy grpc grpc 1.5 'proto h2' ;;
      websocket) beside_haproxy websocket echo 1.5 ;;
      hard_limit) beside_haproxy hard_limit limited 1.5 '' 'maxconn 32' ;;
      *) beside_haproxy "$load" fast 1.5 ;;
    esac
  done
  down
}

# beside_haproxy LOAD SERVICE TARGET [OPTION_OF_BOTH_SIDES] [SERVER_OPTION]
beside_haproxy() {
  local load=$1 host=$2.default.localhost seconds=${ROUND_SECONDS:-6} ours theirs activators haproxy round
  ours=$(entrance)
  activators=$(child activator-1 .pid)
  theirs=127.0.0.1:$(free_port)
  haproxy_config "$theirs ${4-}" "$(pod_address "$2") ${4-} ${5-}" >"$WORK/haproxy.cfg"
  haproxy -q -db -f "$WORK/haproxy.cfg" &
  haproxy=$!
  await grep -qs ":$(printf %04X "${theirs#*:}") " /proc/net/tcp
  "load_$load" "$theirs" "$host" 2 >/dev/null
  if [[ $load == hard_limit ]]; then
    ours+=" $(entrance 2)"
    activators+=" $(child activator-2 .pid)"
  fi

  "load_$load" "$ours" "$host" "${WARM_UP_SECONDS:-30}" >/dev/null
  for ((round = 0; round < ${ROUNDS:-5}; round++)); do
    cost "$activators" "load_$load" "$ours" "$host" "$seconds" >>"$WORK/$load.ours"
    cost "$haproxy" "load_$load" "$theirs" "$host" "$seconds" >>"$WORK/$load.theirs"
  done
  stop "$haproxy"
  compare "${load//_/ }" us "$load.ours" "$load.theirs" "$3"
}

# Half of the connections go to the first of the addresses, and half to the last.
load_hard_limit() {
  wrk_load "${1% *}" "$2" "$3" / --connections 32 >"$WORK/half" &
  local count
  count=$(wrk_load "${1#* }" "$2" "$3" / --connections 32)
  wait $!
  echo $((count + $(<"$WORK/half")))
}

# haproxy_config BIND SERVER
haproxy_config() {
  cat <<CONF
global
  maxconn 10100
  no strict-limits
listen fast
  mode http
  bind $1
  timeout connect 5s
  timeout client 60s
  timeout server 60s
  option forwardfor
  http-reuse always
  server app $2
CONF
}
