# shellcheck shell=bash
# Many sleeping services in the running `up`.

# api METHOD PATH [CURL_ARGUMENT...]
api() {
  local method=$1 path=$2
  shift 2
  # shellcheck disable=SC2154 # `up` sets $data
  curl -fsS -X "$method" -H @<(echo "Authorization: Bearer $(cat "$data/token")") "$@" "$(door)$path"
}

door() { echo "http://127.0.0.1:$(child gateway .ports.http)"; }

# sleepers FROM TO: applies sleeper-FROM to sleeper-TO, which start with no pod, and waits until all are asleep.
sleepers() {
  local first i
  for ((first = $1; first <= $2; first += 500)); do
    for ((i = first; i <= $2 && i < first + 500; i++)); do
      echo "---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: sleeper-$i}
spec:
  template:
    metadata: {annotations: {autoscaling.knative.dev/initial-scale: '0'}}
    spec: {containers: [{image: process, command: [sleep, '60']}]}"
    done | api POST /api/v1/apply --data-binary @- >/dev/null
  done
  await none_is_starting
}

none_is_starting() {
  sleep 0.5
  api GET '/api/v1/summary?search=sleeper-&limit=1' | jq -e '.counts | keys == ["ASLEEP"]' >/dev/null
}
