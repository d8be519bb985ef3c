# shellcheck shell=bash
# From an app's starting to listen until the request that woke it arrives there.

measure_wake() {
  local starts=${COLD_STARTS:-100} services=12 i

  # Several services take turns, so that one falls asleep while the others are timed.
  for ((i = 0; i < services; i++)); do stopwatch_service "app-$i"; done >"$WORK/apps.yaml"
  up "$WORK/wake" "$WORK/apps.yaml"
  for ((i = 0; i < services; i++)); do await is_asleep "app-$i"; done

  local url
  url=http://$(entrance)/
  echo "From listening to the held request's arrival, $starts cold starts"
  for ((i = 0; i < starts; i++)); do
    await is_asleep "app-$((i % services))"
    curl -fsS --max-time 60 -H "Host: app-$((i % services)).default.localhost" "$url" | awk '{ print $1 / 1000 }'
  done >"$WORK/millis"
  down

  local p99
  p99=$(percentile 99 <"$WORK/millis")
  printf '  median %.1f ms, p90 %.1f ms, worst %.1f ms, p99 %.1f ms %s\n' "$(median millis)" \
    "$(percentile 90 <"$WORK/millis")" "$(percentile 100 <"$WORK/millis")" "$p99" "$(judge "$p99" 25 ' ms')"
}

stopwatch_service() {
  manifest "$1" '@window: 6s' "containers: [{image: process,
    command: ['$JAVA', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', -jar, '$ROOT/bench/target/bench.jar']}]"
}
