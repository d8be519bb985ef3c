# shellcheck shell=bash
# What 10,000 sleeping services cost: two Sluices take turns, one with them and one without.

measure_crowd() {
  need wrk
  local count=${SERVICES:-10000} side round i
  {
    nginx_service fast "$ONE_POD"
    for ((i = 0; i < 10; i++)); do nginx_service "light-$i" "@window: 6s, @initial-scale: '0'"; done
  } >"$WORK/apps.yaml"
  up "$WORK/alone" "$WORK/apps.yaml"
  up "$WORK/crowded" "$WORK/apps.yaml"
  sleepers 1 "$count"

  for side in alone crowded; do
    use "$WORK/$side"
    load_http "$(entrance)" fast.default.localhost "${WARM_UP_SECONDS:-30}" >/dev/null
  done
  for ((round = 0; round < ${ROUNDS:-5}; round++)); do
    for side in alone crowded; do
      use "$WORK/$side"
      cost "$(child activator-1 .pid)" load_http "$(entrance)" fast.default.localhost 6 >>"$WORK/cost.$side"
    done
    for ((i = 0; i < 20; i++)); do
      side=$( ((i % 2)) && echo crowded || echo alone)
      use "$WORK/$side"
      time_wake "light-$((i / 2))" >>"$WORK/wake.$side"
    done
  done
  use "$WORK/alone" && down
  use "$WORK/crowded"

  echo "With $count sleeping services, against none"
  compare 'CPU per request' us cost.crowded cost.alone 1.1
  compare 'wake of a process' ms wake.crowded wake.alone 1.1
  time_newcomers
  time_idling
  time_restart "$count"
}

time_wake() {
  await is_asleep "$1"
  curl -fsS -o /dev/null -w '%{time_total}\n' -H "Host: $1.default.localhost" "http://$(entrance)/" | awk '{ print $1 * 1000 }'
}

# From the apply, which includes the pod's start, so this is more than the time from the pod.
time_newcomers() {
  local i began worst address
  address=$(entrance)
  for ((i = 0; i < 10; i++)); do
    nginx_service "new-$i" '@window: 6s' >"$WORK/new.yaml"
    began=$EPOCHREALTIME
    apply <"$WORK/new.yaml"
    await curl -fs -o /dev/null -H "Host: new-$i.default.localhost" "http://$address/"
    seconds_since "$began"
  done >"$WORK/newcomers"
  worst=$(percentile 100 <"$WORK/newcomers")
  printf '  a new service answers after %.2f s, at worst %.2f s %s\n' "$(median newcomers)" "$worst" "$(judge "$worst" 1 ' s')"
}

time_idling() {
  local pids before share
  await is_asleep new-9
  pids=("$(child gateway .pid)" "$(child rollout .pid)" "$(child autoscaler .pid)")
  before=$(cpu_micros "${pids[@]}")
  sleep 60
  share=$(calc "($(cpu_micros "${pids[@]}") - $before) / 60e6 * 100")
  printf '  the idle control plane takes %.1f%% of a core %s\n' "$share" "$(judge "$share" 5 %)"
}

# Of everything at once, Postgres too, until the last of the services is known to be asleep and another has woken.
time_restart() {
  local began seconds
  down
  began=$EPOCHREALTIME
  up "$WORK/crowded"
  await api GET "/api/v1/namespaces/default/services/sleeper-$1/scaling" -o /dev/null 2>/dev/null
  time_wake light-0 >/dev/null
  seconds=$(seconds_since "$began")
  printf '  a restart takes %.1f s %s\n' "$seconds" "$(judge "$seconds" 30 ' s')"
  down
}
