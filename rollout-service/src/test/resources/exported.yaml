apiVersion: v1
items:
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"serving.knative.dev/v1","kind":"Service"}
      serving.knative.dev/creator: kubernetes-admin
      serving.knative.dev/lastModifier: kubernetes-admin
    creationTimestamp: "2026-08-01T10:00:00Z"
    generation: 4
    managedFields:
    - apiVersion: serving.knative.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
      manager: kubectl-client-side-apply
      operation: Update
    name: exported
    namespace: default
    resourceVersion: "48213"
    uid: 0b6f6c0e-5d0c-4d55-9d53-2f0f6e3f7a11
  spec:
    template:
      metadata:
        annotations:
          autoscaling.knative.dev/minScale: "1"
          client.knative.dev/user-image: example.com/app:1
        creationTimestamp: null
      spec:
        containerConcurrency: 0
        containers:
        - image: example.com/app:1
          name: user-container
          ports:
          - containerPort: 8080
            protocol: TCP
          readinessProbe:
            successThreshold: 1
            tcpSocket:
              port: 0
          resources: {}
        enableServiceLinks: false
        timeoutSeconds: 300
    traffic:
    - latestRevision: true
      percent: 100
  status:
    conditions:
    - lastTransitionTime: "2026-08-01T10:00:09Z"
      status: "True"
      type: Ready
    latestReadyRevisionName: exported-00004
    observedGeneration: 4
kind: List
metadata:
  resourceVersion: ""
