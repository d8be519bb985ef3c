apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: podsets.sluice.dev
spec:
  group: sluice.dev
  scope: Namespaced
  names:
    kind: PodSet
    plural: podsets
    singular: podset
    categories: [sluice]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        scale:
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
          labelSelectorPath: .spec.selector
      additionalPrinterColumns:
        - {name: Wanted, type: integer, jsonPath: .spec.replicas}
        - {name: Pods, type: integer, jsonPath: .status.replicas}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: >-
            The owner of one revision's pods. Sluice makes it, keeps it current and removes it.
            Editing or scaling it changes no pod, unless the revision is of the HPA class: then its scale is the demand.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [replicas, selector, lastOrderTime]
              properties:
                replicas:
                  description: How many pods the autoscaler wants, or the revision's HorizontalPodAutoscaler.
                  type: integer
                  format: int32
                  minimum: 0
                selector:
                  description: The label selector of the revision's pods.
                  type: string
                lastOrderTime:
                  description: When pods were last about to be created. The PodSet is not removed soon after.
                  type: string
                  format: date-time
            status:
              type: object
              properties:
                replicas:
                  description: How many pods exist and are not being deleted.
                  type: integer
                  format: int32
