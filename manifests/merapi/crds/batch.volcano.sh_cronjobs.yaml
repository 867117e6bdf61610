# Generated from io.merapi.api.batch.CronJob. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "cronjobs.batch.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "batch.volcano.sh"
  names:
    kind: "CronJob"
    plural: "cronjobs"
    shortNames:
    - "cronvcjob"
    - "cronvj"
    singular: "cronjob"
    listKind: "CronJobList"
  scope: "Namespaced"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              concurrencyPolicy:
                default: "Allow"
                description: "What to do when a run is due and the last has not finished."
                enum:
                - "Allow"
                - "Forbid"
                - "Replace"
                type: "string"
              failedJobsHistoryLimit:
                default: 1
                description: "How many failed or terminated jobs are kept."
                format: "int32"
                minimum: 0.0
                type: "integer"
              jobTemplate:
                properties:
                  metadata:
                    properties:
                      annotations:
                        additionalProperties:
                          type: "string"
                        type: "object"
                      finalizers:
                        items:
                          type: "string"
                        type: "array"
                      labels:
                        additionalProperties:
                          type: "string"
                        type: "object"
                      name:
                        description: "Not used: a job is named for its CronJob and\
                          \ its time."
                        type: "string"
                      namespace:
                        description: "Not used: a job lies beside its CronJob."
                        type: "string"
                    type: "object"
                  spec:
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
                            description: "The same limit, given as a HyperNode's tierName."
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
                        description: "What to do on an event for which the task has\
                          \ no policy."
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
                              description: "How long the event must last first, such\
                                \ as 10m."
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
                        description: "The scheduler of the pods whose templates name\
                          \ none."
                        maxLength: 63
                        type: "string"
                      tasks:
                        description: "The kinds of pod."
                        items:
                          properties:
                            dependsOn:
                              description: "The tasks that must be ready before its\
                                \ pods are created."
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
                                      description: "Whether the tier limit is a rule\
                                        \ (hard) or a wish (soft)."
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
                type: "object"
              schedule:
                description: "Five cron fields, or a descriptor such as @daily or\
                  \ @every 90m."
                type: "string"
              startingDeadlineSeconds:
                description: "A run that is later than this is left out."
                format: "int64"
                minimum: 0.0
                type: "integer"
              successfulJobsHistoryLimit:
                default: 3
                description: "How many completed jobs are kept."
                format: "int32"
                minimum: 0.0
                type: "integer"
              suspend:
                default: false
                description: "Makes no more jobs. Those that exist go on."
                type: "boolean"
              timeZone:
                description: "An IANA name, such as Asia/Jakarta. UTC if absent."
                type: "string"
            required:
            - "jobTemplate"
            - "schedule"
            type: "object"
          status:
            properties:
              active:
                description: "Its jobs that have not finished."
                items:
                  properties:
                    apiVersion:
                      type: "string"
                    fieldPath:
                      type: "string"
                    kind:
                      type: "string"
                    name:
                      type: "string"
                    namespace:
                      type: "string"
                    resourceVersion:
                      type: "string"
                    uid:
                      type: "string"
                  type: "object"
                  x-kubernetes-map-type: "atomic"
                type: "array"
                x-kubernetes-list-type: "atomic"
              lastScheduleTime:
                description: "The time for which the latest job was made."
                type: "string"
                format: "date-time"
              lastSuccessfulTime:
                description: "When a job last completed."
                type: "string"
                format: "date-time"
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
