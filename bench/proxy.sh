# shellcheck shell=bash
# CPU per request: the activator beside HAProxy, in front of one nginx.

measure_proxy() {
  need nginx haproxy wrk
  local rounds=${ROUNDS:-7} seconds=${ROUND_SECONDS:-10} warm_up=${WARM_UP_SECONDS:-40}

  nginx_service >"$WORK/nginx.yaml"
  up "$WORK/proxy" "$WORK/nginx.yaml"
  local activator activator_url haproxy haproxy_port
  activator=$(child activator-1 .pid)
  activator_url=http://127.0.0.1:$(child activator-1 .ports.requests)/
  haproxy_port=$(free_port)
  haproxy_config "$haproxy_port" "$(pods fast | jq -r '.items[0].address')" >"$WORK/haproxy.cfg"
  haproxy -db -f "$WORK/haproxy.cfg" &
  haproxy=$!
  await curl -fs -o /dev/null "http://127.0.0.1:$haproxy_port/"

  echo "CPU per request, 64 connections, beside $(haproxy -v | sed -n '1s/ - .*//p')"
  drive "$activator" "$activator_url" "$warm_up" >/dev/null
  drive "$haproxy" "http://127.0.0.1:$haproxy_port/" 2 >/dev/null
  local round ours theirs
  for ((round = 1; round <= rounds; round++)); do
    ours=$(drive "$activator" "$activator_url" "$seconds")
    theirs=$(drive "$haproxy" "http://127.0.0.1:$haproxy_port/" "$seconds")
    echo "$ours $theirs" | tee -a "$WORK/rounds" |
      awk -v n="$round" '{ printf "  round %d: activator %.1f us at %d/s, HAProxy %.1f us at %d/s\n", n, $1, $2, $3, $4 }'
  done
  stop "$haproxy"
  down

  local ratio
  ours=$(cut -d' ' -f1 "$WORK/rounds" | percentile 50)
  theirs=$(cut -d' ' -f3 "$WORK/rounds" | percentile 50)
  ratio=$(awk -v a="$ours" -v b="$theirs" 'BEGIN { print a / b }')
  printf '  medians: activator %.1f us, HAProxy %.1f us, ratio %.2f %s\n' "$ours" "$theirs" "$ratio" "$(judge "$ratio" 1.5 x)"
}

# drive PID URL SECONDS: prints PID's microseconds of CPU per request, and the requests a second.
drive() {
  local before report
  before=$(cpu_ticks "$1")
  report=$(wrk --threads 1 --connections 64 --duration "$3" --timeout 10 --header 'Host: fast.default.localhost' "$2")
  [[ $report != *Non-2xx* && $report != *'Socket errors'* ]] || fail "requests failed: $report"
  awk -v ticks=$(($(cpu_ticks "$1") - before)) -v hertz="$(getconf CLK_TCK)" -v seconds="$3" \
    '/requests in/ { print ticks / hertz * 1e6 / $1, $1 / seconds }' <<<"$report"
}

# User and system time of all of a process's threads.
cpu_ticks() { awk '{ print $14 + $15 }' "/proc/$1/stat"; }

free_port() {
  local port
  for port in $(shuf -i 30000-32000 -n 100); do
    grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6 || break
  done
  echo "$port"
}

nginx_service() {
  cat <<YAML
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: fast}
spec:
  template:
    metadata:
      annotations: {autoscaling.knative.dev/min-scale: "1", autoscaling.knative.dev/max-scale: "1"}
    spec:
      containers:
        - image: process
          workingDir: $WORK
          command: [sh, -c]
          args:
            - |
              cat >nginx.conf <<CONF
              daemon off; master_process off; pid nginx.pid;
              events { worker_connections 1024; }
              http {
                access_log off; keepalive_requests 1000000000;
                client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
                server { listen 127.0.0.1:\$PORT; return 200 "Hello World!"; }
              }
              CONF
              exec $(command -v nginx) -p . -e stderr -c nginx.conf
YAML
}

# haproxy_config PORT APP_ADDRESS
haproxy_config() {
  cat <<CONF
global
  maxconn 400
listen fast
  mode http
  bind 127.0.0.1:$1
  timeout connect 5s
  timeout client 60s
  timeout server 60s
  option forwardfor
  http-reuse always
  server app $2
CONF
}
