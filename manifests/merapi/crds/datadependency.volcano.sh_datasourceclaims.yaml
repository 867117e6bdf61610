# Generated from io.merapi.api.data.DataSourceClaim. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "datasourceclaims.datadependency.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "datadependency.volcano.sh"
  names:
    kind: "DataSourceClaim"
    plural: "datasourceclaims"
    singular: "datasourceclaim"
    listKind: "DataSourceClaimList"
  scope: "Namespaced"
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
                description: "Of several DataSources, one with the same goes first."
                type: "object"
              dataSourceName:
                description: "The spec.name of a DataSource."
                type: "string"
              dataSourceType:
                type: "string"
              system:
                type: "string"
              workload:
                properties:
                  apiVersion:
                    type: "string"
                  kind:
                    type: "string"
                  name:
                    type: "string"
                  namespace:
                    type: "string"
                required:
                - "apiVersion"
                - "kind"
                - "name"
                type: "object"
            required:
            - "dataSourceName"
            - "dataSourceType"
            - "system"
            - "workload"
            type: "object"
          status:
            properties:
              boundDataSource:
                type: "string"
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
              phase:
                default: "Pending"
                type: "string"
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
