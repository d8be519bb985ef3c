# shellcheck shell=bash
# Load, rollouts, and services that come and go, for long enough to see whether anything grows.

readonly METRICS_TOKEN=only-for-this-benchmark

measure_soak() {
  need wrk psql
  local minutes=${SOAK_MINUTES:-30} minute i load began address answered=0
  nginx_service steady "@max-scale: '3'" >"$WORK/steady.yaml"
  up "$WORK/soak" --set "sluice.token.metrics=$METRICS_TOKEN" "$WORK/steady.yaml"
  address=$(entrance)
  echo 'function delay() return math.random(160) end' >"$WORK/pause.lua"
  for ((minute = 1; minute <= minutes; minute++)); do
    began=$SECONDS
    wrk_load "$address" steady.default.localhost 58 / --connections 16 --script "$WORK/pause.lua" >"$WORK/count" &
    load=$!
    ((minute % 2)) || nginx_service steady "@max-scale: '3', minute: '$minute'" | apply
    for ((i = 0; i < 10; i++)); do
      nginx_service "guest-$minute-$i" '@window: 6s' | apply
      await curl -fs -o /dev/null -H "Host: guest-$minute-$i.default.localhost" "http://$address/"
      ((minute == 1)) || api DELETE "/api/v1/namespaces/default/services/guest-$((minute - 1))-$i" >/dev/null
      sleep 4
    done
    wait "$load"
    answered=$((answered + $(<"$WORK/count")))
    levels | sed "s/^/$minute\t/" >>"$WORK/levels"
    sleep $((began + 60 > SECONDS ? began + 60 - SECONDS : 0))
  done
  down

  echo "$minutes minutes, $answered requests with none failed, $((minutes / 2)) rollouts, $((minutes * 10)) services"
  echo "The highest level in each third"
  awk -F'\t' -v minutes="$minutes" '
    !seen[$2]++ { names[++count] = $2 }
    { third = int(($1 - 1) * 3 / minutes); if ($3 > most[$2, third]) most[$2, third] = $3 }
    END {
      for (i = 1; i <= count; i++) {
        name = names[i]
        printf "  %-36s %8.1f %8.1f %8.1f  %s\n", name, most[name, 0], most[name, 1], most[name, 2],
          (most[name, 2] <= 1.1 * most[name, 1] ? "level" : "GROWS")
      }
    }' "$WORK/levels"
}

levels() {
  local name pid
  for name in activator-1 autoscaler rollout gateway; do
    pid=$(child "$name" .pid)
    "${JAVA%java}jcmd" "$pid" GC.run >/dev/null
    curl -fsS -H "Authorization: Bearer $METRICS_TOKEN" "http://127.0.0.1:$(child "$name" .ports.http)/actuator/prometheus" |
      awk -v name="$name" '
        !/^#/ { series++ }
        /^jvm_memory_used_bytes.*Tenured/ { heap += $NF }
        /^jvm_buffer_memory_used_bytes.*direct/ { direct += $NF }
        END { printf "%s live heap, MiB\t%f\n%s direct memory, MiB\t%f\n%s metric series\t%d\n", name, heap / 2^20, name, direct / 2^20, name, series }'
    printf '%s resident, MiB\t%s\n' "$name" "$(resident_mib "$pid")"
    printf '%s sockets\t%s\n' "$name" "$(find "/proc/$pid/fd" -lname 'socket:*' 2>/dev/null | wc -l)"
  done
  sql <<'SQL'
select format(E'select ''%s.%s rows\t'' || count(*) from %1$I.%2$I', schemaname, tablename)
from pg_tables where schemaname in ('autoscaler', 'rollout') and tablename not like 'flyway%' order by 1 \gexec
SQL
}
