# Generated from io.merapi.api.shard.NodeShard. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "nodeshards.shard.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "shard.volcano.sh"
  names:
    kind: "NodeShard"
    plural: "nodeshards"
    shortNames:
    - "nsh"
    singular: "nodeshard"
    listKind: "NodeShardList"
  scope: "Cluster"
  versions:
  - additionalPrinterColumns:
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
              nodesDesired:
                items:
                  type: "string"
                type: "array"
            required:
            - "nodesDesired"
            type: "object"
          status:
            properties:
              lastUpdateTime:
                type: "string"
                format: "date-time"
              nodesInUse:
                items:
                  type: "string"
                type: "array"
              nodesToAdd:
                items:
                  type: "string"
                type: "array"
              nodesToRemove:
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
        required:
        - "spec"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
