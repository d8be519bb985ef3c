# For e2e/install. On two cores, two replicas of everything fit beside their replacements and twenty users' pods.
domain: example.com
config:
  defaults:
    # With no request, a pod would starve while Sluice's own JVMs start.
    revision-cpu-request: 40m
activator:
  stopDelaySeconds: 5
  # Knative's conformance suite looks for its ingress at a node port.
  service: {type: NodePort}
  resources: {requests: {cpu: 100m}}
autoscaler:
  resources: {requests: {cpu: 50m}}
rollout:
  resources: {requests: {cpu: 50m}}
gateway:
  resources: {requests: {cpu: 50m}}
postgres:
  image: test.local/postgres:local
  resources: {requests: {cpu: 50m}}
