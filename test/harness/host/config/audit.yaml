# kube-apiserver records the writes of the chart's accounts in audit.log, beside this file.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: Metadata
    userGroups: ["system:serviceaccounts:volcano-system"]
    verbs: [create, update, patch, delete]
