# shellcheck shell=bash
# The time of `./sluice up examples/hello.yaml`, once built.

measure_start() {
  local runs=${STARTS:-3} run kind began
  echo "From ./sluice up examples/hello.yaml until it says that it is ready, $runs runs of each kind"
  for ((run = 0; run < runs; run++)); do
    # The first run makes the database. The later one finds it, with the service in it.
    for kind in first later; do
      began=$EPOCHREALTIME
      up "$WORK/start-$run" "$ROOT/examples/hello.yaml"
      seconds_since "$began" >>"$WORK/$kind"
      down
    done
  done

  local worst
  for kind in first later; do
    worst=$(percentile 100 <"$WORK/$kind")
    printf '  %s run: median %.1f s, worst %.1f s %s\n' \
      "$kind" "$(median "$kind")" "$worst" "$(judge "$worst" 15 ' s')"
  done
}
