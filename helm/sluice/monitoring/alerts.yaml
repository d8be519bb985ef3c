# A Prometheus rule file. It expects Sluice's pods under the job `sluice`.
groups:
  - name: sluice-requests
    rules:
      - alert: SluiceNoActivator
        expr: absent(sluice_activator_connections{job="sluice"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No activator can be scraped. If none runs, no service answers.
      - alert: SluiceRequestsFailing
        # Only what Sluice answers for want of a working pod, not apps' own errors or clients' mistakes.
        expr: |
          sum by (cause) (rate(sluice_activator_errors_total{job="sluice", cause=~"pod-failed|bad-response|queue-full|revision-unsupported|request-timeout|response-start-timeout"}[5m]))
            / ignoring (cause) group_left sum(rate(sluice_activator_requests_seconds_count{job="sluice"}[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of all requests end in {{ $labels.cause }}."
      - alert: SluiceConnectionsRefused
        expr: rate(sluice_activator_connections_refused_total{job="sluice"}[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: The activator {{ $labels.pod }} is at max-connections and closes new ones.
      - alert: SluiceActivatorsApart
        expr: sluice_activator_peer_links_down{job="sluice"} > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The activator {{ $labels.pod }} can't reach a peer, so requests under a hard limit may wait.
      - alert: SluiceCertificateExpiring
        expr: sluice_activator_certificate_expiry_seconds{job="sluice"} - time() < 7 * 24 * 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The certificate of the activator {{ $labels.pod }} has less than a week left.
      - alert: SluiceCertificateUnusable
        expr: sluice_activator_certificate_stale{job="sluice"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The activator {{ $labels.pod }} can't use its new certificate, and keeps the old one.

  - name: sluice-control-plane
    rules:
      - alert: SluiceNoLeader
        expr: |
          sum by (application) (sluice_leader{job="sluice"}) == 0
            or absent(sluice_leader{job="sluice", application="autoscaler"})
            or absent(sluice_leader{job="sluice", application="rollout"})
            or absent(sluice_leader{job="sluice", application="gateway"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of sluice-{{ $labels.application }} leads. See its log and its Lease.
      - alert: SluiceDatabaseDown
        expr: sluice_database_up{job="sluice"} == 0 and on (instance) sluice_leader{job="sluice"} == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Postgres takes no writes. Deploys are refused and rollouts stand still.
      - alert: SluiceServicesStranded
        expr: sluice_autoscaler_services_stranded{job="sluice"} > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} running services are newer than the database. Apply their manifests again."
      - alert: SluiceReplicaDown
        expr: up{job="sluice"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The pod {{ $labels.pod }} can't be scraped.
      - alert: SluiceCallsFailing
        # A breaker closes again within a second, so its calls tell more than its state.
        expr: sum by (application, name) (rate(resilience4j_circuitbreaker_calls_seconds_count{job="sluice", kind="failed"}[2m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Calls from {{ $labels.application }} to {{ $labels.name }} keep failing.
      - alert: SluiceTokensFileInvalid
        expr: sluice_gateway_tokens_file_valid{job="sluice"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The file of API tokens is invalid, so only the admin's works. The gateway's log says why.

  - name: sluice-services
    rules:
      - alert: SluiceRevisionShortOfPods
        expr: |
          sluice_autoscaler_pods_ready{job="sluice"} < sluice_autoscaler_pods_wanted{job="sluice"}
            and sluice_autoscaler_requests_waiting{job="sluice"} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Requests wait for pods of {{ $labels.namespace }}/{{ $labels.revision }} that don't become ready.
      - alert: SluiceNamesMissing
        expr: sluice_gateway_names_missing{job="sluice"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} services or tags have no name in the cluster. The gateway's log says why."
