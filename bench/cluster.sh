# shellcheck shell=bash
# Installs the chart on a fresh test cluster, and measures it there. Needs what e2e/cluster/test needs.

export IMAGE=dev.local/nginx:1

cluster() { "$ROOT/e2e/cluster/test-cluster" "$@"; }

measure_cluster() (
  need nginx wrk
  "$ROOT/e2e/images" >/dev/null
  trap 'cluster down' EXIT
  {
    cluster up
    mkdir -p "$WORK/image/tmp" && chmod 1777 "$WORK/image/tmp"
    nginx_config 8080 >"$WORK/image/nginx.conf"
    cluster copy-program "$WORK/image" "$(command -v nginx)"
    cluster image "$IMAGE" "$WORK/image" "$(command -v nginx)" -p /tmp -e stderr -c /nginx.conf
    "$ROOT/e2e/install"
  } >"$WORK/install.log" 2>&1 || fail "the install failed: $(<"$WORK/install.log")"
  SLUICE_BUILD=never cluster run "$ROOT/bench/run" installed
)
