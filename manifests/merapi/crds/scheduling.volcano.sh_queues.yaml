# Generated from io.merapi.api.scheduling.Queue. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "queues.scheduling.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "scheduling.volcano.sh"
  names:
    kind: "Queue"
    plural: "queues"
    shortNames:
    - "q"
    - "queue-v1beta1"
    singular: "queue"
    listKind: "QueueList"
  scope: "Cluster"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.parent"
      name: "PARENT"
      priority: 0
      type: "string"
    name: "v1beta1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              affinity:
                description: "The node groups that its pods seek or avoid."
                properties:
                  nodeGroupAffinity:
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          type: "string"
                        type: "array"
                      requiredDuringSchedulingIgnoredDuringExecution:
                        items:
                          type: "string"
                        type: "array"
                    type: "object"
                  nodeGroupAntiAffinity:
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          type: "string"
                        type: "array"
                      requiredDuringSchedulingIgnoredDuringExecution:
                        items:
                          type: "string"
                        type: "array"
                    type: "object"
                type: "object"
              capability:
                additionalProperties:
                  anyOf:
                  - type: "integer"
                  - type: "string"
                  x-kubernetes-int-or-string: true
                  pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\\
                    +|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                description: "The most that its pods may hold, for each resource listed."
                type: "object"
              dequeueStrategy:
                default: "traverse"
                description: "Whether groups may pass one that is stuck (traverse)\
                  \ or not (fifo)."
                enum:
                - "fifo"
                - "traverse"
                type: "string"
              deserved:
                additionalProperties:
                  anyOf:
                  - type: "integer"
                  - type: "string"
                  x-kubernetes-int-or-string: true
                  pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\\
                    +|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                description: "Its share as amounts. Anything beyond them is borrowed."
                type: "object"
              extendClusters:
                description: "Other clusters that take its work."
                items:
                  properties:
                    capacity:
                      additionalProperties:
                        anyOf:
                        - type: "integer"
                        - type: "string"
                        x-kubernetes-int-or-string: true
                        pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\\
                          +|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                      type: "object"
                    name:
                      type: "string"
                    weight:
                      format: "int32"
                      type: "integer"
                  type: "object"
                type: "array"
              guarantee:
                description: "What is never lent to other queues."
                properties:
                  resource:
                    additionalProperties:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      x-kubernetes-int-or-string: true
                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\\
                        +|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                    type: "object"
                type: "object"
              parent:
                description: "The queue above it. Absent means root."
                maxLength: 253
                pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                type: "string"
              priority:
                description: "Higher queues are served first."
                format: "int32"
                minimum: 0.0
                type: "integer"
              reclaimable:
                description: "Whether what it borrowed may be taken back. Absent means\
                  \ true."
                type: "boolean"
              type:
                maxLength: 253
                type: "string"
              weight:
                default: 1
                description: "The queue's share, relative to the weights of other\
                  \ queues."
                format: "int32"
                maximum: 65535.0
                minimum: 1.0
                type: "integer"
            type: "object"
          status:
            properties:
              allocated:
                additionalProperties:
                  anyOf:
                  - type: "integer"
                  - type: "string"
                  x-kubernetes-int-or-string: true
                  pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\\
                    +|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                type: "object"
              completed:
                format: "int32"
                minimum: 0.0
                type: "integer"
              inqueue:
                format: "int32"
                minimum: 0.0
                type: "integer"
              pending:
                format: "int32"
                minimum: 0.0
                type: "integer"
              reservation:
                properties:
                  nodes:
                    items:
                      type: "string"
                    type: "array"
                  resource:
                    additionalProperties:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      x-kubernetes-int-or-string: true
                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\\
                        +|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                    type: "object"
                type: "object"
              running:
                format: "int32"
                minimum: 0.0
                type: "integer"
              state:
                enum:
                - "Closed"
                - "Closing"
                - "Open"
                - "Unknown"
                type: "string"
              unknown:
                format: "int32"
                minimum: 0.0
                type: "integer"
            type: "object"
          apiVersion:
            type: "string"
          kind:
            type: "string"
          metadata:
            type: "object"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
