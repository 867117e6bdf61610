# Generated from io.merapi.api.training.HyperJob. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "hyperjobs.training.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "training.volcano.sh"
  names:
    kind: "HyperJob"
    plural: "hyperjobs"
    shortNames:
    - "hyperjob"
    - "hj"
    singular: "hyperjob"
    listKind: "HyperJobList"
  scope: "Namespaced"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              maxDomains:
                description: "The most clusters that the parts may be in."
                format: "int32"
                type: "integer"
              minAvailable:
                description: "The fewest parts that must start together, and succeed."
                format: "int32"
                type: "integer"
              plugins:
                additionalProperties:
                  items:
                    type: "string"
                  type: "array"
                description: "The plugins that tie the parts together, each with its\
                  \ arguments."
                type: "object"
              replicatedJobs:
                description: "The kinds of Job."
                items:
                  properties:
                    clusterNames:
                      description: "The only clusters that may run them. Empty: any."
                      items:
                        type: "string"
                      type: "array"
                    name:
                      type: "string"
                    replicas:
                      default: 1
                      format: "int32"
                      type: "integer"
                    splitPolicy:
                      description: "Cuts the template's pods into parts."
                      properties:
                        acceleratorType:
                          description: "The resource that is counted. Default: nvidia.com/gpu."
                          type: "string"
                        accelerators:
                          description: "How many in all or, if less than the template\
                            \ has, in a static part."
                          type: "integer"
                        mode:
                          enum:
                          - "auto"
                          - "static"
                          type: "string"
                      type: "object"
                    templateSpec:
                      properties:
                        maxRetry:
                          default: 3
                          description: "The job fails at the restart of this number."
                          format: "int32"
                          minimum: 0.0
                          type: "integer"
                        minAvailable:
                          description: "No pod starts until this many can."
                          format: "int32"
                          minimum: 0.0
                          type: "integer"
                        minSuccess:
                          description: "The job is complete once this many pods have\
                            \ succeeded."
                          format: "int32"
                          minimum: 1.0
                          type: "integer"
                        networkTopology:
                          description: "How close together the pods must be."
                          properties:
                            highestTierAllowed:
                              description: "The pods share a HyperNode of this tier\
                                \ or a lower one."
                              minimum: 0.0
                              type: "integer"
                            highestTierName:
                              description: "The same limit, given as a HyperNode's\
                                \ tierName."
                              maxLength: 253
                              type: "string"
                            mode:
                              default: "hard"
                              description: "Whether the tier limit is a rule (hard)\
                                \ or a wish (soft)."
                              enum:
                              - "hard"
                              - "soft"
                              type: "string"
                          type: "object"
                        plugins:
                          additionalProperties:
                            items:
                              type: "string"
                            type: "array"
                          description: "The plugins that prepare the pods, each with\
                            \ its arguments."
                          type: "object"
                        policies:
                          description: "What to do on an event for which the task\
                            \ has no policy."
                          items:
                            properties:
                              action:
                                description: "Such as RestartJob, RestartPod, AbortJob\
                                  \ or CompleteJob."
                                type: "string"
                              event:
                                enum:
                                - "*"
                                - "CommandIssued"
                                - "JobUpdated"
                                - "OutOfSync"
                                - "PodEvicted"
                                - "PodFailed"
                                - "PodPending"
                                - "PodRunning"
                                - "TaskCompleted"
                                - "TaskFailed"
                                - "Unknown"
                                type: "string"
                              events:
                                items:
                                  enum:
                                  - "*"
                                  - "CommandIssued"
                                  - "JobUpdated"
                                  - "OutOfSync"
                                  - "PodEvicted"
                                  - "PodFailed"
                                  - "PodPending"
                                  - "PodRunning"
                                  - "TaskCompleted"
                                  - "TaskFailed"
                                  - "Unknown"
                                  type: "string"
                                type: "array"
                              exitCode:
                                format: "int32"
                                type: "integer"
                              timeout:
                                description: "How long the event must last first,\
                                  \ such as 10m."
                                type: "string"
                            type: "object"
                          type: "array"
                        priorityClassName:
                          description: "The PriorityClass of the job, and of the pods\
                            \ whose templates name none."
                          maxLength: 253
                          pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                          type: "string"
                        queue:
                          default: "default"
                          description: "The queue that is charged for the pods."
                          maxLength: 253
                          pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                          type: "string"
                        runningEstimate:
                          description: "How long the job expects to run, such as 90m.\
                            \ It lets the job backfill."
                          type: "string"
                        schedulerName:
                          description: "The scheduler of the pods whose templates\
                            \ name none."
                          maxLength: 63
                          type: "string"
                        tasks:
                          description: "The kinds of pod."
                          items:
                            properties:
                              dependsOn:
                                description: "The tasks that must be ready before\
                                  \ its pods are created."
                                properties:
                                  iteration:
                                    description: "Whether one of them is enough (any)\
                                      \ or not (all)."
                                    type: "string"
                                  name:
                                    items:
                                      type: "string"
                                    type: "array"
                                type: "object"
                              maxRetry:
                                description: "So many restarts of its containers raise\
                                  \ TaskFailed."
                                format: "int32"
                                minimum: 0.0
                                type: "integer"
                              minAvailable:
                                description: "The fewest of its pods that must start,\
                                  \ and succeed."
                                format: "int32"
                                minimum: 0.0
                                type: "integer"
                              name:
                                maxLength: 63
                                pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                                type: "string"
                              partitionPolicy:
                                description: "Splits the pods into smaller gangs."
                                properties:
                                  minPartitions:
                                    default: 0
                                    description: "The job starts only with this many\
                                      \ whole partitions."
                                    format: "int32"
                                    minimum: 0.0
                                    type: "integer"
                                  networkTopology:
                                    description: "How close together the pods of one\
                                      \ partition must be."
                                    properties:
                                      highestTierAllowed:
                                        description: "The pods share a HyperNode of\
                                          \ this tier or a lower one."
                                        minimum: 0.0
                                        type: "integer"
                                      highestTierName:
                                        description: "The same limit, given as a HyperNode's\
                                          \ tierName."
                                        maxLength: 253
                                        type: "string"
                                      mode:
                                        default: "hard"
                                        description: "Whether the tier limit is a\
                                          \ rule (hard) or a wish (soft)."
                                        enum:
                                        - "hard"
                                        - "soft"
                                        type: "string"
                                    type: "object"
                                  partitionSize:
                                    format: "int32"
                                    minimum: 1.0
                                    type: "integer"
                                  totalPartitions:
                                    format: "int32"
                                    minimum: 1.0
                                    type: "integer"
                                required:
                                - "partitionSize"
                                - "totalPartitions"
                                type: "object"
                              policies:
                                description: "What to do on an event of this task."
                                items:
                                  properties:
                                    action:
                                      description: "Such as RestartJob, RestartPod,\
                                        \ AbortJob or CompleteJob."
                                      type: "string"
                                    event:
                                      enum:
                                      - "*"
                                      - "CommandIssued"
                                      - "JobUpdated"
                                      - "OutOfSync"
                                      - "PodEvicted"
                                      - "PodFailed"
                                      - "PodPending"
                                      - "PodRunning"
                                      - "TaskCompleted"
                                      - "TaskFailed"
                                      - "Unknown"
                                      type: "string"
                                    events:
                                      items:
                                        enum:
                                        - "*"
                                        - "CommandIssued"
                                        - "JobUpdated"
                                        - "OutOfSync"
                                        - "PodEvicted"
                                        - "PodFailed"
                                        - "PodPending"
                                        - "PodRunning"
                                        - "TaskCompleted"
                                        - "TaskFailed"
                                        - "Unknown"
                                        type: "string"
                                      type: "array"
                                    exitCode:
                                      format: "int32"
                                      type: "integer"
                                    timeout:
                                      description: "How long the event must last first,\
                                        \ such as 10m."
                                      type: "string"
                                  type: "object"
                                type: "array"
                              replicas:
                                format: "int32"
                                minimum: 0.0
                                type: "integer"
                              template:
                                description: "A PodTemplateSpec."
                                type: "object"
                                x-kubernetes-preserve-unknown-fields: true
                              topologyPolicy:
                                description: "The policy that the kubelet's topology\
                                  \ manager must have."
                                enum:
                                - "best-effort"
                                - "none"
                                - "restricted"
                                - "single-numa-node"
                                type: "string"
                            type: "object"
                          minItems: 1
                          type: "array"
                        ttlSecondsAfterFinished:
                          description: "How long after its end the job is deleted."
                          format: "int32"
                          minimum: 0.0
                          type: "integer"
                        volumes:
                          description: "Claims that every pod mounts."
                          items:
                            properties:
                              mountPath:
                                minLength: 1
                                pattern: "^[^:]+$"
                                type: "string"
                              volumeClaim:
                                description: "A PersistentVolumeClaimSpec."
                                type: "object"
                                x-kubernetes-preserve-unknown-fields: true
                              volumeClaimName:
                                maxLength: 253
                                type: "string"
                            required:
                            - "mountPath"
                            type: "object"
                          type: "array"
                      type: "object"
                  required:
                  - "name"
                  - "templateSpec"
                  type: "object"
                type: "array"
                x-kubernetes-list-type: "map"
                x-kubernetes-list-map-keys:
                - "name"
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
                      maxLength: 32768
                      type: "string"
                    observedGeneration:
                      format: "int64"
                      minimum: 0.0
                      type: "integer"
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"
                      type: "string"
                    status:
                      enum:
                      - "False"
                      - "True"
                      - "Unknown"
                      type: "string"
                    type:
                      maxLength: 316
                      pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                      type: "string"
                  required:
                  - "lastTransitionTime"
                  - "message"
                  - "reason"
                  - "status"
                  - "type"
                  type: "object"
                type: "array"
                x-kubernetes-list-type: "map"
                x-kubernetes-list-map-keys:
                - "type"
              observedGeneration:
                format: "int64"
                type: "integer"
              replicatedJobsStatus:
                items:
                  properties:
                    failed:
                      format: "int32"
                      type: "integer"
                    jobStates:
                      additionalProperties:
                        properties:
                          lastTransitionTime:
                            type: "string"
                            format: "date-time"
                          message:
                            type: "string"
                          phase:
                            enum:
                            - "Aborted"
                            - "Aborting"
                            - "Completed"
                            - "Completing"
                            - "Failed"
                            - "Pending"
                            - "Restarting"
                            - "Running"
                            - "Terminated"
                            - "Terminating"
                            type: "string"
                          reason:
                            type: "string"
                        type: "object"
                      type: "object"
                    name:
                      type: "string"
                    pending:
                      format: "int32"
                      type: "integer"
                    running:
                      format: "int32"
                      type: "integer"
                    succeeded:
                      format: "int32"
                      type: "integer"
                    terminating:
                      format: "int32"
                      type: "integer"
                    unknown:
                      format: "int32"
                      type: "integer"
                  required:
                  - "name"
                  type: "object"
                type: "array"
                x-kubernetes-list-type: "map"
                x-kubernetes-list-map-keys:
                - "name"
              splitCount:
                description: "How many parts there are."
                format: "int32"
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
