# Generated from io.merapi.api.hub.Dispatch. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "dispatches.merapi.io"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "merapi.io"
  names:
    kind: "Dispatch"
    plural: "dispatches"
    singular: "dispatch"
    listKind: "DispatchList"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.queue"
      name: "QUEUE"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "AGE"
      priority: 0
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              attempts:
                description: "How often parts have been sent."
                format: "int32"
                type: "integer"
              parts:
                items:
                  properties:
                    attempt:
                      description: "Parts that were sent together have the same."
                      format: "int32"
                      type: "integer"
                    charges:
                      additionalProperties:
                        additionalProperties:
                          format: "int64"
                          type: "integer"
                        type: "object"
                      description: "What a pod of each task is charged, in millicores\
                        \ and whole units."
                      type: "object"
                    member:
                      type: "string"
                    name:
                      description: "The name of its copy."
                      type: "string"
                    queued:
                      description: "It waits in the member for room, with no time\
                        \ limit."
                      type: "boolean"
                    replicas:
                      additionalProperties:
                        format: "int32"
                        type: "integer"
                      description: "The pods of each task that it may have."
                      type: "object"
                    replicatedJob:
                      description: "In a HyperJob, the one that it is made from."
                      type: "string"
                    resumedBy:
                      description: "The UID of a Command that may resume it, for which\
                        \ it is charged again."
                      type: "string"
                    since:
                      description: "When it came to that stage."
                      type: "string"
                    stage:
                      enum:
                      - "Held"
                      - "Sent"
                      - "Started"
                      - "Waiting"
                      - "Withdrawing"
                      type: "string"
                    stoppedIn:
                      description: "The phase in which its copy has stopped. It is\
                        \ then not charged."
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
                  required:
                  - "name"
                  - "stage"
                  type: "object"
                type: "array"
              queue:
                description: "The queue that is charged."
                type: "string"
              workloadUid:
                description: "The UID of the Job or HyperJob."
                type: "string"
            required:
            - "queue"
            - "workloadUid"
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
