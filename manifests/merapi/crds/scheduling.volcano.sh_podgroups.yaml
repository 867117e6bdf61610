# Generated from io.merapi.api.scheduling.PodGroup. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "podgroups.scheduling.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "scheduling.volcano.sh"
  names:
    kind: "PodGroup"
    plural: "podgroups"
    shortNames:
    - "pg"
    - "podgroup-v1beta1"
    singular: "podgroup"
    listKind: "PodGroupList"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.phase"
      name: "STATUS"
      priority: 0
      type: "string"
    - jsonPath: ".spec.minMember"
      name: "minMember"
      priority: 0
      type: "integer"
    - jsonPath: ".status.running"
      name: "RUNNINGS"
      priority: 0
      type: "integer"
    - jsonPath: ".metadata.creationTimestamp"
      name: "AGE"
      priority: 0
      type: "date"
    - jsonPath: ".spec.queue"
      name: "QUEUE"
      priority: 1
      type: "string"
    name: "v1beta1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              minMember:
                description: "No pod starts until this many can."
                format: "int32"
                minimum: 0.0
                type: "integer"
              minResources:
                additionalProperties:
                  anyOf:
                  - type: "integer"
                  - type: "string"
                  x-kubernetes-int-or-string: true
                  pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\\
                    +|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                description: "The room that the queue must have to admit the group."
                type: "object"
              minTaskMember:
                additionalProperties:
                  format: "int32"
                  type: "integer"
                description: "The fewest pods of each task, by the pods' volcano.sh/task-spec."
                type: "object"
              networkTopology:
                description: "How close together the pods must be."
                properties:
                  highestTierAllowed:
                    description: "The pods share a HyperNode of this tier or a lower\
                      \ one."
                    minimum: 0.0
                    type: "integer"
                  highestTierName:
                    description: "The same limit, given as a HyperNode's tierName."
                    maxLength: 253
                    type: "string"
                  mode:
                    default: "hard"
                    description: "Whether the tier limit is a rule (hard) or a wish\
                      \ (soft)."
                    enum:
                    - "hard"
                    - "soft"
                    type: "string"
                type: "object"
              priorityClassName:
                description: "The PriorityClass that ranks the group among those that\
                  \ wait."
                maxLength: 253
                type: "string"
              queue:
                default: "default"
                description: "The queue that is charged for the pods."
                maxLength: 253
                pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                type: "string"
              subGroupPolicy:
                description: "Rules that split the pods into smaller gangs."
                items:
                  properties:
                    labelSelector:
                      description: "The pods that the rule covers."
                      properties:
                        matchExpressions:
                          items:
                            properties:
                              key:
                                type: "string"
                              operator:
                                type: "string"
                              values:
                                items:
                                  type: "string"
                                type: "array"
                                x-kubernetes-list-type: "atomic"
                            type: "object"
                            required:
                            - "key"
                            - "operator"
                          type: "array"
                          x-kubernetes-list-type: "atomic"
                        matchLabels:
                          additionalProperties:
                            type: "string"
                          type: "object"
                      type: "object"
                      x-kubernetes-map-type: "atomic"
                    matchLabelKeys:
                      description: "Pods that agree on these labels form one subgroup."
                      items:
                        type: "string"
                      type: "array"
                      x-kubernetes-list-type: "atomic"
                    minSubGroups:
                      default: 0
                      description: "No subgroup starts until this many can."
                      format: "int32"
                      minimum: 0.0
                      type: "integer"
                    name:
                      maxLength: 253
                      type: "string"
                    networkTopology:
                      description: "How close together each subgroup must be."
                      properties:
                        highestTierAllowed:
                          description: "The pods share a HyperNode of this tier or\
                            \ a lower one."
                          minimum: 0.0
                          type: "integer"
                        highestTierName:
                          description: "The same limit, given as a HyperNode's tierName."
                          maxLength: 253
                          type: "string"
                        mode:
                          default: "hard"
                          description: "Whether the tier limit is a rule (hard) or\
                            \ a wish (soft)."
                          enum:
                          - "hard"
                          - "soft"
                          type: "string"
                      type: "object"
                    subGroupSize:
                      default: 1
                      description: "Pods in each subgroup."
                      format: "int32"
                      minimum: 1.0
                      type: "integer"
                  type: "object"
                type: "array"
            type: "object"
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      type: "string"
                      format: "date-time"
                    message:
                      type: "string"
                    reason:
                      type: "string"
                    status:
                      type: "string"
                    transitionID:
                      type: "string"
                    type:
                      type: "string"
                  type: "object"
                type: "array"
              failed:
                format: "int32"
                minimum: 0.0
                type: "integer"
              phase:
                enum:
                - "Completed"
                - "Inqueue"
                - "Pending"
                - "Running"
                - "Unknown"
                type: "string"
              running:
                format: "int32"
                minimum: 0.0
                type: "integer"
              succeeded:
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
    subresources: {}
