# Generated from io.merapi.api.topology.HyperNode. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "hypernodes.topology.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "topology.volcano.sh"
  names:
    kind: "HyperNode"
    plural: "hypernodes"
    shortNames:
    - "hn"
    singular: "hypernode"
    listKind: "HyperNodeList"
  scope: "Cluster"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.tier"
      name: "Tier"
      priority: 0
      type: "string"
    - jsonPath: ".spec.tierName"
      name: "TierName"
      priority: 0
      type: "string"
    - jsonPath: ".status.nodeCount"
      name: "NodeCount"
      priority: 0
      type: "integer"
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
              members:
                description: "The nodes or lower HyperNodes in the domain."
                items:
                  properties:
                    selector:
                      properties:
                        exactMatch:
                          properties:
                            name:
                              maxLength: 253
                              minLength: 1
                              pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                              type: "string"
                          required:
                          - "name"
                          type: "object"
                        labelMatch:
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
                        regexMatch:
                          properties:
                            pattern:
                              minLength: 1
                              type: "string"
                          required:
                          - "pattern"
                          type: "object"
                      type: "object"
                      x-kubernetes-validations:
                      - message: "a selector needs exactMatch, regexMatch or labelMatch"
                        rule: "has(self.exactMatch) || has(self.regexMatch) || has(self.labelMatch)"
                      - message: "a selector takes just one of exactMatch, regexMatch\
                          \ and labelMatch"
                        rule: "(has(self.exactMatch) ? 1 : 0) + (has(self.regexMatch)\
                          \ ? 1 : 0) + (has(self.labelMatch) ? 1 : 0) <= 1"
                    type:
                      enum:
                      - "HyperNode"
                      - "Node"
                      type: "string"
                  required:
                  - "type"
                  type: "object"
                minItems: 1
                type: "array"
              tier:
                description: "The level in the network. Lower tiers have faster links."
                minimum: 0.0
                type: "integer"
              tierName:
                description: "A name for the level, for use as a PodGroup's highestTierName."
                maxLength: 253
                type: "string"
            required:
            - "tier"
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
              nodeCount:
                format: "int64"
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
