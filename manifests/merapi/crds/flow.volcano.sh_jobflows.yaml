# Generated from io.merapi.api.flow.JobFlow. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "jobflows.flow.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "flow.volcano.sh"
  names:
    kind: "JobFlow"
    plural: "jobflows"
    shortNames:
    - "jf"
    singular: "jobflow"
    listKind: "JobFlowList"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.state.phase"
      name: "Status"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              flows:
                items:
                  properties:
                    dependsOn:
                      properties:
                        probe:
                          description: "Lets the step start while the targets that\
                            \ have these tasks still run."
                          properties:
                            httpGetList:
                              items:
                                properties:
                                  httpHeader:
                                    properties:
                                      name:
                                        type: "string"
                                      value:
                                        type: "string"
                                    required:
                                    - "name"
                                    - "value"
                                    type: "object"
                                  path:
                                    type: "string"
                                  port:
                                    maximum: 65535.0
                                    minimum: 0.0
                                    type: "integer"
                                  taskName:
                                    maxLength: 253
                                    type: "string"
                                type: "object"
                              type: "array"
                            taskStatusList:
                              items:
                                properties:
                                  phase:
                                    description: "Pending, Running, or Succeeded (also\
                                      \ written Completed)."
                                    maxLength: 63
                                    type: "string"
                                  taskName:
                                    maxLength: 253
                                    type: "string"
                                type: "object"
                              type: "array"
                            tcpSocketList:
                              items:
                                properties:
                                  port:
                                    maximum: 65535.0
                                    minimum: 0.0
                                    type: "integer"
                                  taskName:
                                    maxLength: 253
                                    type: "string"
                                required:
                                - "port"
                                type: "object"
                              type: "array"
                          type: "object"
                        targets:
                          description: "The steps whose jobs must complete first."
                          items:
                            type: "string"
                          type: "array"
                      type: "object"
                    name:
                      description: "The name of a JobTemplate."
                      minLength: 1
                      type: "string"
                    patch:
                      properties:
                        jobSpec:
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
                              description: "The job is complete once this many pods\
                                \ have succeeded."
                              format: "int32"
                              minimum: 1.0
                              type: "integer"
                            networkTopology:
                              description: "How close together the pods must be."
                              properties:
                                highestTierAllowed:
                                  description: "The pods share a HyperNode of this\
                                    \ tier or a lower one."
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
                              description: "The plugins that prepare the pods, each\
                                \ with its arguments."
                              type: "object"
                            policies:
                              description: "What to do on an event for which the task\
                                \ has no policy."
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
                            priorityClassName:
                              description: "The PriorityClass of the job, and of the\
                                \ pods whose templates name none."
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
                              description: "How long the job expects to run, such\
                                \ as 90m. It lets the job backfill."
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
                                        description: "Whether one of them is enough\
                                          \ (any) or not (all)."
                                        type: "string"
                                      name:
                                        items:
                                          type: "string"
                                        type: "array"
                                    type: "object"
                                  maxRetry:
                                    description: "So many restarts of its containers\
                                      \ raise TaskFailed."
                                    format: "int32"
                                    minimum: 0.0
                                    type: "integer"
                                  minAvailable:
                                    description: "The fewest of its pods that must\
                                      \ start, and succeed."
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
                                        description: "The job starts only with this\
                                          \ many whole partitions."
                                        format: "int32"
                                        minimum: 0.0
                                        type: "integer"
                                      networkTopology:
                                        description: "How close together the pods\
                                          \ of one partition must be."
                                        properties:
                                          highestTierAllowed:
                                            description: "The pods share a HyperNode\
                                              \ of this tier or a lower one."
                                            minimum: 0.0
                                            type: "integer"
                                          highestTierName:
                                            description: "The same limit, given as\
                                              \ a HyperNode's tierName."
                                            maxLength: 253
                                            type: "string"
                                          mode:
                                            default: "hard"
                                            description: "Whether the tier limit is\
                                              \ a rule (hard) or a wish (soft)."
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
                                          description: "How long the event must last\
                                            \ first, such as 10m."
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
                  required:
                  - "name"
                  type: "object"
                type: "array"
              jobRetainPolicy:
                description: "Whether the jobs stay once the flow has succeeded. They\
                  \ do if this is absent."
                enum:
                - "delete"
                - "retain"
                type: "string"
            type: "object"
          status:
            properties:
              completedJobs:
                items:
                  type: "string"
                type: "array"
              conditions:
                additionalProperties:
                  properties:
                    createTime:
                      type: "string"
                      format: "date-time"
                    phase:
                      type: "string"
                    runningDuration:
                      type: "string"
                    taskStatusCount:
                      additionalProperties:
                        properties:
                          phase:
                            additionalProperties:
                              format: "int32"
                              type: "integer"
                            type: "object"
                        type: "object"
                      type: "object"
                  type: "object"
                description: "Every job by name, and those that are Waiting to be\
                  \ made or Skipped."
                type: "object"
              failedJobs:
                items:
                  type: "string"
                type: "array"
              jobStatusList:
                items:
                  properties:
                    endTimestamp:
                      type: "string"
                      format: "date-time"
                    name:
                      type: "string"
                    restartCount:
                      format: "int32"
                      minimum: 0.0
                      type: "integer"
                    runningHistories:
                      items:
                        properties:
                          endTimestamp:
                            type: "string"
                            format: "date-time"
                          startTimestamp:
                            type: "string"
                            format: "date-time"
                          state:
                            type: "string"
                        type: "object"
                      type: "array"
                    startTimestamp:
                      type: "string"
                      format: "date-time"
                    state:
                      type: "string"
                  type: "object"
                type: "array"
              pendingJobs:
                items:
                  type: "string"
                type: "array"
              runningJobs:
                items:
                  type: "string"
                type: "array"
              state:
                properties:
                  phase:
                    enum:
                    - "Failed"
                    - "Pending"
                    - "Running"
                    - "Succeed"
                    - "Terminating"
                    type: "string"
                type: "object"
              terminatedJobs:
                items:
                  type: "string"
                type: "array"
              unKnowJobs:
                description: "The jobs that are restarting, aborting or aborted."
                items:
                  type: "string"
                type: "array"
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
