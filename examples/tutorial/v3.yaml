# A bad new version of v2.yaml: it starts, passes its probe, and fails a third of its orders.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: shop
  annotations:
    sluice.dev/canary-steps: "10,50"
    sluice.dev/step-time: 8s
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/target: "3"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/window: 6s
    spec:
      containers:
        - image: process
          command: [java, -XX:TieredStopAtLevel=1, -XX:+UseSerialGC, examples/tutorial/Shop.java]
          env:
            - name: VERSION
              value: v3
            - name: FAIL_PERCENT
              value: "33"
