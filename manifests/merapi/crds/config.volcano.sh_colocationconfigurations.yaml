# Generated from io.merapi.api.colocation.ColocationConfiguration. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "colocationconfigurations.config.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "config.volcano.sh"
  names:
    kind: "ColocationConfiguration"
    plural: "colocationconfigurations"
    singular: "colocationconfiguration"
    listKind: "ColocationConfigurationList"
  scope: "Namespaced"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              memoryQos:
                properties:
                  highRatio:
                    default: 100
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  lowRatio:
                    default: 0
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  minRatio:
                    default: 0
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                type: "object"
              selector:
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
