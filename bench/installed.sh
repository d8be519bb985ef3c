# shellcheck shell=bash
# The part of the measure `cluster` that runs on the cluster's network: the installed chart beside bare pods.

readonly CONTAINER="image: '$IMAGE', resources: {requests: {cpu: 5m}}"

measure_installed() {
  local entrance
  entrance=$(cluster_ip sluice-activator):80
  # shellcheck disable=SC2034 # for `api`
  door=http://$(cluster_ip sluice-gateway)
  # shellcheck disable=SC2034
  token=$(kubectl -n sluice-system get secret sluice-tokens -o 'jsonpath={.data.admin}' | base64 -d)
  echo "The chart with its default replicas, on one node"
  weigh_services
  race_wakes "$entrance"
  race_requests "$entrance"
  race_hundreds
}

cluster_ip() { kubectl -n sluice-system get service "$1" -o 'jsonpath={.spec.clusterIP}'; }

has_pods() { [[ $(kubectl get pods -o name | wc -l) == "$1" ]]; }

weigh_services() {
  local name pid total=0 parts=
  sleepers 1 1000 "$CONTAINER"
  sleep 30
  for name in activator autoscaler rollout gateway; do
    for pid in $(pgrep -f "^java .*dev\.sluice\.$name\..*Application"); do
      [[ $(readlink "/proc/$pid/ns/net") != "$(readlink /proc/self/ns/net)" ]] || continue
      parts+=" $name $(resident_mib "$pid"),"
      total=$((total + $(resident_mib "$pid")))
    done
  done
  [[ $parts == *activator*autoscaler*rollout*gateway* ]] || fail "found only:$parts"
  echo "  resident with 1,000 sleeping services:$parts together $total MiB $(judge "$total" 1000 ' MiB')"
}

race_wakes() {
  local quick="@window: 6s, @initial-scale: '0'" late
  {
    manifest cold "$quick" "containers: [{$CONTAINER}]"
    manifest standby "$quick, sluice.dev/standby: '1'" "containers: [{$CONTAINER}]"
  } | apply
  tool Wakes "$1" "$IMAGE" "${WAKES:-9}" | awk -v work="$WORK" '{ print $2 >(work "/wake." $1) }'
  api DELETE /api/v1/namespaces/default/services/standby >/dev/null
  late=$(calc "$(median wake.cold) - $(median wake.bare)")
  printf '  wake from zero %.0f ms, a bare pod %.0f ms, difference %.0f ms %s\n' \
    "$(median wake.cold)" "$(median wake.bare)" "$late" "$(judge "$late" 50 ' ms')"
  printf '  wake with a standby pod %.0f ms, a parked pod %.0f ms %s\n' \
    "$(median wake.standby)" "$(median wake.parked)" "$(judge "$(median wake.standby)" 200 ' ms')"
}

race_requests() {
  local host=fast.default.example.com pod round share
  manifest fast "$ONE_POD" "containers: [{image: '$IMAGE', resources: {requests: {cpu: 250m}}}]" | apply
  await curl -fs -o /dev/null -H "Host: $host" "http://$1/"
  pod=$(pod_address fast)
  load_http "$1" "$host" "${WARM_UP_SECONDS:-60}" >/dev/null
  for ((round = 0; round < ${ROUNDS:-5}; round++)); do
    calc "$(load_http "$1" "$host" 5) / 5" >>"$WORK/rate.ours"
    calc "$(load_http "$pod" "$host" 5) / 5" >>"$WORK/rate.straight"
  done
  api DELETE /api/v1/namespaces/default/services/fast >/dev/null
  share=$(calc "100 * $(median rate.ours) / $(median rate.straight)")
  printf '  %.0f requests a second against %.0f straight to the pod: %.0f%% %s\n' \
    "$(median rate.ours)" "$(median rate.straight)" "$share" "$(judge_at_least "$share" 40 %)"
}

race_hundreds() {
  local i round
  for ((i = 0; i < 100; i++)); do
    echo "---
{apiVersion: v1, kind: Pod, metadata: {name: many-$i}, spec: {enableServiceLinks: false, containers: [{name: app, $CONTAINER}]}}"
  done >"$WORK/pods.yaml"
  for ((i = 0; i < 100; i++)); do manifest "many-$i" '' "containers: [{$CONTAINER}]"; done >"$WORK/ksvc.yaml"
  for ((round = 0; round < ${HUNDREDS:-3}; round++)); do
    time_hundred pods >>"$WORK/hundred.pods"
    time_hundred ksvc >>"$WORK/hundred.ksvc"
  done
  compare '100 services Ready' s hundred.ksvc hundred.pods 1.5
}

# time_hundred KIND
time_hundred() {
  local began watch
  await has_pods 0
  mkfifo "$WORK/states"
  timeout 300 kubectl get "$1" --watch -o 'jsonpath={.metadata.name} {.status.conditions[?(@.type=="Ready")].status}{"\n"}' >"$WORK/states" &
  watch=$!
  began=$EPOCHREALTIME
  kubectl create -f "$WORK/$1.yaml" >/dev/null &
  local name status
  local -A ready=()
  while ((${#ready[@]} < 100)); do
    read -r name status || fail "only ${#ready[@]} of the $1 became ready"
    [[ $status != True ]] || ready[$name]=1
  done <"$WORK/states"
  seconds_since "$began"
  stop "$watch"
  rm "$WORK/states"
  kubectl delete --wait=false -f "$WORK/$1.yaml" >/dev/null
}
