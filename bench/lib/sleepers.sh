# shellcheck shell=bash
# Many sleeping services.

# sleepers FROM TO [CONTAINER]: applies sleeper-FROM to sleeper-TO, which start with no pod, and waits until all are asleep.
sleepers() {
  local first i container=${3:-"image: process, command: [sleep, '60']"}
  for ((first = $1; first <= $2; first += 500)); do
    for ((i = first; i <= $2 && i < first + 500; i++)); do
      manifest "sleeper-$i" "@initial-scale: '0'" "containers: [{$container}]"
    done | apply
  done
  await none_is_starting
}

none_is_starting() {
  sleep 0.5
  api GET '/api/v1/summary?search=sleeper-&limit=1' | jq -e '.counts | keys == ["ASLEEP"]' >/dev/null
}
