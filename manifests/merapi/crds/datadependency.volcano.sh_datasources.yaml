# Generated from io.merapi.api.data.DataSource. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "datasources.datadependency.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "datadependency.volcano.sh"
  names:
    kind: "DataSource"
    plural: "datasources"
    singular: "datasource"
    listKind: "DataSourceList"
  scope: "Cluster"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              attributes:
                additionalProperties:
                  type: "string"
                type: "object"
              locality:
                properties:
                  clusterNames:
                    items:
                      type: "string"
                    type: "array"
                required:
                - "clusterNames"
                type: "object"
              name:
                description: "The data's name in that system."
                type: "string"
              reclaimPolicy:
                description: "With Delete, it goes when its last claim does. Default:\
                  \ Retain."
                type: "string"
              system:
                description: "Such as hive or s3."
                type: "string"
              type:
                description: "Such as table or bucket."
                type: "string"
            required:
            - "locality"
            - "name"
            - "system"
            - "type"
            type: "object"
          status:
            properties:
              boundClaims:
                format: "int32"
                type: "integer"
              claimRefs:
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
