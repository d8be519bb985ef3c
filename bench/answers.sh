# shellcheck shell=bash
# shellcheck disable=SC2154 # `up` sets $data and $door
# The time of every REST call and dashboard page, with few services and with many, and with a week of history.

readonly BUSY=/namespaces/default/services/busy

measure_answers() {
  need psql
  local count have=0 round
  nginx_service busy "$ONE_POD" >"$WORK/busy.yaml"
  # This revision never gets ready, so its rollout can be steered for as long as this takes.
  manifest busy "$ONE_POD" "containers: [{image: process, command: [sleep, '3600']}]" >"$WORK/stuck.yaml"
  manifest passing "@initial-scale: '0'" "containers: [{image: process, command: [sleep, '60']}]" >"$WORK/passing.yaml"
  up "$WORK/answers" "$WORK/busy.yaml"
  local pod
  pod=$(pods busy | jq -r '.items[0].name')
  apply <"$WORK/stuck.yaml"
  curl -fsS -c "$WORK/cookies" -H 'HX-Request: true' -H "Origin: $door" --data-urlencode "token@$data/token" "$door/ui/sign-in"

  for count in 10 "${SERVICES:-10000}"; do
    sleepers $((have + 1)) "$count"
    have=$count
    add_history $((count / 100))
    for ((round = -3; round < ${ROUNDS:-20}; round++)); do
      ((round != 0)) || rm "$WORK/answers.$count"
      time_answers "$pod" >>"$WORK/answers.$count"
    done
  done
  down
  report_answers 10 "$count"
}

# add_history N: a week of steady traffic for the timed service and for N others, at every resolution.
add_history() {
  sql <<SQL
insert into autoscaler.history
select 'default', name, step, to_timestamp((extract(epoch from now())::bigint / step - n) * step), name || '-00001',
       100 * step, step / 10, array_fill(step::bigint, array[52]),
       step, 3, 2, 2
from (select 'busy' union select 'sleeper-' || generate_series(1, $1)) services (name),
     (values (10, 360), (120, 720), (900, 672)) resolutions (step, points), generate_series(1, points) n
on conflict do nothing;
analyze;
SQL
}

time_answers() {
  local path
  for path in whoami openapi.yaml services namespaces/default/services 'services?labelSelector=team%3Dnone' summary \
    'summary?search=sleeper-7' activity domainmappings; do
    time_call GET "/$path"
  done
  for path in '' /summary /revisions /revisions/busy-00001 /events /rollouts /pods "/pods/$1/logs" /scaling /scaling/activity \
    /scaling/decisions '/scaling/history?range=15m' '/scaling/history?range=7d'; do
    time_call GET "$BUSY$path"
  done
  time_call PUT "$BUSY" --data-binary "@$WORK/stuck.yaml"
  time_call PUT "$BUSY/revisions/busy-00001/scale" --data '{"maxScale": 3}'
  time_call DELETE "$BUSY/revisions/busy-00001/scale"
  for path in pause resume promote abort retry 'undo?to=busy-00001' retry; do time_call POST "$BUSY/rollouts/$path"; done
  time_call POST '/apply?dryRun=true' --data-binary "@$WORK/passing.yaml"
  time_call POST /apply --data-binary "@$WORK/passing.yaml"
  time_call PUT /namespaces/default/domainmappings/shop.example.org --data '{"apiVersion": "serving.knative.dev/v1beta1",
    "kind": "DomainMapping", "spec": {"ref": {"apiVersion": "serving.knative.dev/v1", "kind": "Service", "name": "passing"}}}'
  time_call DELETE /namespaces/default/domainmappings/shop.example.org
  time_call DELETE /namespaces/default/services/passing

  time_page / sleeper-1
  time_page '/?q=sleeper-7' sleeper-7
  time_page /deploy textarea
  for path in '' /pods "/pods/$1" /revisions /timeline /manifest; do time_page "$BUSY$path" busy; done
}

# time_call METHOD PATH [CURL_ARGUMENT...]
time_call() { api "$1" "/api/v1$2" "${@:3}" -o /dev/null -w "$1 ${2//%/%%}\t%{time_total}\n" || fail "$1 $2 failed"; }

# time_page PATH TEXT_THAT_IT_MUST_HOLD
time_page() {
  curl -fsS -b "$WORK/cookies" -o "$WORK/page" -w "page $1\t%{time_total}\n" "$door/ui$1"
  grep -q "$2" "$WORK/page" || fail "the page $1 lacks '$2'"
}

report_answers() {
  local name count p95 worst
  echo "Milliseconds until the last byte, as median and p95, with $1 and with $2 services"
  cut -f1 "$WORK/answers.$1" | awk '!seen[$0]++' | while read -r name; do
    printf '  %-48.48s' "${name/$BUSY/S}"
    worst=0
    for count; do
      awk -F'\t' -v name="$name" '$1 == name { print $2 * 1000 }' "$WORK/answers.$count" >"$WORK/millis"
      p95=$(percentile 95 <"$WORK/millis")
      printf ' %6.0f %4.0f' "$(median millis)" "$p95"
      worst=$(calc "($p95 > $worst ? $p95 : $worst)")
    done
    echo " $(judge "$worst" 200 ' ms')"
  done
}
