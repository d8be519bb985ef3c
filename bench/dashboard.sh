# shellcheck shell=bash
# The time that the gateway takes for the dashboard's pages, with few services and with many.

measure_dashboard() {
  local loads=${PAGE_LOADS:-40} count have=0 url
  up "$WORK/dashboard"
  url=$(door)
  # shellcheck disable=SC2154 # `up` sets $data
  curl -fsS -c "$WORK/cookies" -H 'HX-Request: true' -H "Origin: $url" --data-urlencode "token@$data/token" "$url/ui/sign-in"

  echo "From the request for a page until its last byte, $loads loads after 5 that are not counted"
  for count in 10 "${SERVICES:-10000}"; do
    sleepers $((have + 1)) "$count"
    have=$count
    echo "  $count sleeping services"
    time_page "$loads" overview "$url/ui/" sleeper-1
    time_page "$loads" search "$url/ui/?q=sleeper-7" sleeper-7
    time_page "$loads" service "$url/ui/namespaces/default/services/sleeper-7" 'Why this many pods'
  done
  down
}

# time_page LOADS LABEL URL TEXT_THAT_IT_MUST_HOLD
time_page() {
  local i p95
  for ((i = 0; i < $1 + 5; i++)); do
    curl -fsS -b "$WORK/cookies" -o "$WORK/page" -w '%{time_total}\n' "$3"
    grep -q "$4" "$WORK/page" || fail "the $2 page lacks '$4'"
  done | awk 'NR > 5 { print $1 * 1000 }' >"$WORK/millis"
  p95=$(percentile 95 <"$WORK/millis")
  printf '    %-8s median %.0f ms, worst %.0f ms, p95 %.0f ms %s\n' "$2" "$(percentile 50 <"$WORK/millis")" \
    "$(percentile 100 <"$WORK/millis")" "$p95" "$(judge "$p95" 200 ' ms')"
}
