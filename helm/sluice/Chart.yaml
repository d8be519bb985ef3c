apiVersion: v2
name: sluice
description: Runs HTTP and gRPC services, scales them with their traffic down to zero, and rolls out new revisions.
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
# For the `sleep` of a preStop hook, and ValidatingAdmissionPolicy.
kubeVersion: ">=1.30.0-0"
keywords: [serverless, autoscaling, knative, canary]
