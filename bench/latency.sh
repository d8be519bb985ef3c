# shellcheck shell=bash
# What the activator adds to a request's time at 1,000 a second, from its first request on.

measure_latency() {
  nginx_service fast "$ONE_POD" >"$WORK/fast.yaml"
  up "$WORK/latency" "$WORK/fast.yaml"
  local pod ours round turns fresh warm
  pod=$(pod_address fast)
  ours=$(entrance)
  turns=("warm-up,$pod,5" "fresh,$ours,60")
  for ((round = 0; round < ${ROUNDS:-5}; round++)); do turns+=("straight,$pod,10" "warm,$ours,10"); done
  tool Metronome fast.default.localhost "${turns[@]}" | awk -v work="$WORK" '{ print $2 >(work "/p99." $1) }'
  down

  fresh=$(calc "$(median p99.fresh) - $(median p99.straight)")
  warm=$(calc "$(median p99.warm) - $(median p99.straight)")
  printf 'Added to a p99 of %.2f ms straight to the pod, at 1,000 requests a second\n' "$(median p99.straight)"
  printf '  in the first minute %.2f ms %s\n' "$fresh" "$(judge "$fresh" 5 ' ms')"
  printf '  afterwards %.2f ms %s\n' "$warm" "$(judge "$warm" 1 ' ms')"
}
