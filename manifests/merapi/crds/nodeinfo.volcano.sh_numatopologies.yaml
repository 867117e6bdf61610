# Generated from io.merapi.api.numa.Numatopology. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "numatopologies.nodeinfo.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "nodeinfo.volcano.sh"
  names:
    kind: "Numatopology"
    plural: "numatopologies"
    shortNames:
    - "numatopo"
    singular: "numatopology"
    listKind: "NumatopologyList"
  scope: "Cluster"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              cpuDetail:
                additionalProperties:
                  properties:
                    core:
                      minimum: 0.0
                      type: "integer"
                    numa:
                      minimum: 0.0
                      type: "integer"
                    socket:
                      minimum: 0.0
                      type: "integer"
                  type: "object"
                description: "Where each online CPU is, by its number."
                type: "object"
              numares:
                additionalProperties:
                  properties:
                    allocatable:
                      type: "string"
                    capacity:
                      type: "integer"
                  type: "object"
                description: "How many CPUs there are, and which can still be given\
                  \ out."
                type: "object"
              podAllocations:
                description: "The CPUs that containers have to themselves."
                items:
                  properties:
                    containerAllocations:
                      items:
                        properties:
                          allocations:
                            additionalProperties:
                              type: "string"
                            type: "object"
                          name:
                            type: "string"
                        type: "object"
                      type: "array"
                    name:
                      type: "string"
                    namespace:
                      type: "string"
                    uid:
                      type: "string"
                  type: "object"
                type: "array"
              policies:
                additionalProperties:
                  type: "string"
                description: "The kubelet's CPUManagerPolicy and TopologyManagerPolicy."
                type: "object"
              resReserved:
                additionalProperties:
                  type: "string"
                description: "How much of each resource the kubelet keeps from pods."
                type: "object"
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
