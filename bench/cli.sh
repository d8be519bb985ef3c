# shellcheck shell=bash
# The time of each command, and of the scaling and rollout calls behind them, with few services and with many.
# SLUICE names another script to time, such as that of an unpacked archive.

measure_cli() {
  local rounds=${ROUNDS:-5} count have=1 round
  # The first revision serves. The second never gets ready, so its rollout can be steered for as long as this takes.
  timed_service '"true"' >"$WORK/serving.yaml"
  timed_service '"false"' >"$WORK/stuck.yaml"
  up "$WORK/cli" "$WORK/serving.yaml"
  api POST /api/v1/apply --data-binary "@$WORK/stuck.yaml" >/dev/null

  for count in 10 "${SERVICES:-10000}"; do
    sleepers "$have" $((count - 1))
    have=$count
    : >"$WORK/times"
    for ((round = 0; round < rounds; round++)); do time_commands; done
    for ((round = 0; round < rounds * 4; round++)); do time_calls; done
    echo "With $count services, from start to end: $rounds runs of each command, $((rounds * 4)) of each call"
    report_times
  done
  down
}

time_commands() {
  time_command --help
  time_command get
  time_command get timed
  time_command get pods timed -o yaml
  time_command describe timed
  time_command explain timed
  time_command logs timed
  time_command scale timed --max 3
  time_command scale timed --reset
  time_command apply -f - <"$WORK/stuck.yaml"
  time_command apply -f - --dry-run <"$WORK/serving.yaml"
  time_command rollout status sleeper-1
  local verb
  for verb in history pause resume promote abort retry; do time_command rollout "$verb" timed; done
  time_command rollout undo timed --to timed-00001
  api POST "$TIMED/rollouts/retry" >/dev/null
  time_command delete sleeper-1
  sleepers 1 1
}

readonly TIMED=/api/v1/namespaces/default/services/timed

time_calls() {
  local path
  for path in scaling scaling/decisions pods rollouts; do time_call GET "$path"; done
  time_call PUT revisions/timed-00001/scale --data '{"maxScale": 3}'
  time_call DELETE revisions/timed-00001/scale
  for path in pause resume promote abort retry 'undo?to=timed-00001'; do time_call POST "rollouts/$path"; done
  api POST "$TIMED/rollouts/retry" >/dev/null
}

time_command() {
  local began=$EPOCHREALTIME
  # shellcheck disable=SC2154 # `up` sets $data
  SLUICE_URL='' SLUICE_TOKEN='' SLUICE_DATA_DIR=$data "${SLUICE:-$ROOT/sluice}" "$@" >/dev/null
  awk -v name="sluice $*" -v from="$began" -v to="$EPOCHREALTIME" 'BEGIN { print name "\t" to - from }' >>"$WORK/times"
}

# time_call METHOD PATH [CURL_ARGUMENT...]
time_call() {
  api "$1" "$TIMED/$2" "${@:3}" -o /dev/null -w "$1 $2\t%{time_total}\n" >>"$WORK/times"
}

report_times() {
  local name median
  cut -f1 "$WORK/times" | awk '!seen[$0]++' | while read -r name; do
    awk -F'\t' -v name="$name" '$1 == name { print $2 * 1000 }' "$WORK/times" >"$WORK/millis"
    median=$(percentile 50 <"$WORK/millis")
    printf '  %-46s median %4.0f ms, worst %4.0f ms' "$name" "$median" "$(percentile 100 <"$WORK/millis")"
    if [[ $name == sluice* ]]; then echo " $(judge "$median" 1000 ' ms')"; else echo; fi
  done
}

# timed_service PROBE_COMMAND
timed_service() {
  cat <<YAML
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: timed}
spec:
  template:
    metadata:
      annotations: {autoscaling.knative.dev/min-scale: "1"}
    spec:
      containers:
        - image: process
          command: [sh, -c, "seq 1000; exec sleep 3600"]
          readinessProbe: {exec: {command: [$1]}, periodSeconds: 60}
YAML
}
