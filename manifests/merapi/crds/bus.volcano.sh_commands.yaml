# Generated from io.merapi.api.bus.Command. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "commands.bus.volcano.sh"
  annotations:
    helm.sh/resource-policy: "keep"
spec:
  group: "bus.volcano.sh"
  names:
    kind: "Command"
    plural: "commands"
    singular: "command"
    listKind: "CommandList"
  scope: "Namespaced"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          action:
            description: "What to do, such as OpenQueue or CloseQueue."
            type: "string"
          message:
            description: "Why, in a sentence."
            type: "string"
          reason:
            description: "Why, in one word."
            type: "string"
          target:
            description: "The object to do it to."
            properties:
              apiVersion:
                type: "string"
              blockOwnerDeletion:
                type: "boolean"
              controller:
                type: "boolean"
              kind:
                type: "string"
              name:
                type: "string"
              uid:
                type: "string"
            required:
            - "apiVersion"
            - "kind"
            - "name"
            - "uid"
            type: "object"
            x-kubernetes-map-type: "atomic"
          apiVersion:
            type: "string"
          kind:
            type: "string"
          metadata:
            type: "object"
        type: "object"
    served: true
    storage: true
