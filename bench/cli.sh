# shellcheck shell=bash
# The time of each command, with few services and with many.
# Commands are timed from the checkout, and from the archive, which this builds and unpacks.

measure_cli() {
  local rounds=${ROUNDS:-5} count have=1 round sluice
  unpack_archive
  # The first revision serves. The second never gets ready, so its rollout can be steered for as long as this takes.
  nginx_service timed "@min-scale: '1'" >"$WORK/serving.yaml"
  manifest timed "@min-scale: '1'" "containers: [{image: process, command: [sh, -c, 'seq 1000; exec sleep 3600']}]" >"$WORK/stuck.yaml"
  up "$WORK/cli" "$WORK/serving.yaml"
  apply <"$WORK/stuck.yaml"

  : >"$WORK/times"
  for ((round = 0; round < rounds; round++)); do time_first_command; done
  echo "The first command from an archive, while it archives its classes: $rounds runs"
  report_times

  for count in 10 "${SERVICES:-10000}"; do
    sleepers "$have" $((count - 1))
    have=$count
    for sluice in "$ROOT/sluice" "$WORK/archive/sluice"; do
      : >"$WORK/times"
      for ((round = 0; round < rounds; round++)); do time_commands; done
      echo "With $count services, $sluice from start to end: $rounds runs of each command"
      report_times
    done
  done
  down
}

unpack_archive() {
  need mvn tar
  rm -f "$ROOT"/archive/target/sluice-*.tar.gz
  mvn -B -ntp -q -Dquick -Dmaven.test.skip -f "$ROOT" -pl archive -am package >&2
  mkdir "$WORK/archive"
  tar -xzf "$ROOT"/archive/target/sluice-*.tar.gz -C "$WORK/archive" --strip-components=1
}

time_first_command() {
  local sluice=$WORK/archive/sluice
  rm -f "$WORK"/archive/programs/cli-*.jsa*
  time_command describe timed
  await compgen -G "$WORK/archive/programs/cli-*.jsa" >/dev/null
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
  api POST /api/v1/namespaces/default/services/timed/rollouts/retry >/dev/null
  time_command delete sleeper-1
  sleepers 1 1
}

time_command() {
  local began=$EPOCHREALTIME
  # shellcheck disable=SC2154 # `up` sets $data
  SLUICE_URL='' SLUICE_TOKEN='' SLUICE_DATA_DIR=$data "$sluice" "$@" >/dev/null
  awk -v name="sluice $*" -v from="$began" -v to="$EPOCHREALTIME" 'BEGIN { print name "\t" to - from }' >>"$WORK/times"
}

report_times() {
  local name median
  cut -f1 "$WORK/times" | awk '!seen[$0]++' | while read -r name; do
    awk -F'\t' -v name="$name" '$1 == name { print $2 * 1000 }' "$WORK/times" >"$WORK/millis"
    median=$(median millis)
    printf '  %-46s median %4.0f ms, worst %4.0f ms' "$name" "$median" "$(percentile 100 <"$WORK/millis")"
    echo " $(judge "$median" 1000 ' ms')"
  done
}
