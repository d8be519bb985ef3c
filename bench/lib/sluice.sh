# shellcheck shell=bash
# A real `sluice up`. Calls go to the one in $data, $door and $token.

# up DATA_DIRECTORY [ARGUMENT...]: returns once Sluice is ready.
up() {
  local directory=$1
  shift
  : >"$directory.output"
  "$ROOT/sluice" up --port 0 --admin-port 0 --data-dir "$directory" "$@" >"$directory.output" 2>&1 &
  echo $! >"$directory.pid"
  await is_ready "$directory"
  ! grep 'is not ready' "$directory.output" || fail "an app did not start"
  use "$directory"
}

is_ready() {
  kill -0 "$(<"$1.pid")" 2>/dev/null || fail "sluice up ended: $(<"$1.output")"
  grep -q '^Sluice is ready' "$1.output"
}

use() {
  data=$1
  door=http://127.0.0.1:$(child gateway .ports.http)
  token=$(<"$data/token")
}

down() { stop "$(<"$data.pid")"; }

# child NAME FIELD
child() { jq -r --arg name "$1" ".[] | select(.name == \$name) | $2" "$data/processes.json"; }

# entrance [NUMBER]: the address of an activator.
entrance() { echo "127.0.0.1:$(child "activator-${1:-1}" .ports.requests)"; }

# api METHOD PATH [CURL_ARGUMENT...]
api() { curl -fsS -X "$1" -H @<(echo "Authorization: Bearer $token") "${@:3}" "$door$2"; }

apply() { api POST /api/v1/apply --data-binary @- >/dev/null; }

pods() { api GET "/api/v1/namespaces/default/services/$1/pods"; }

pod_address() { pods "$1" | jq -er '.items[0].address'; }

is_asleep() { [[ $(pods "$1") == '{"items":[]}' ]]; }

sql() {
  PGPASSWORD=$(<"$data/postgres-password") psql -qAt -v ON_ERROR_STOP=1 -h 127.0.0.1 -p "$(child postgres .ports.sql)" -U sluice postgres
}

# manifest NAME ANNOTATIONS SPEC: each of the last two is the inside of a YAML flow mapping, and @ is the autoscaler's prefix.
manifest() {
  echo "---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: $1}
spec: {template: {metadata: {annotations: {${2//@/autoscaling.knative.dev/}}}, spec: {$3}}}"
}

# shellcheck disable=SC2034 # for the measures
readonly ONE_POD="@min-scale: '1', @max-scale: '1'"
