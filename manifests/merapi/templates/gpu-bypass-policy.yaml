{{- $values := default dict (.Values.tenants).refuseGpuBypass }}
{{- if $values.enabled }}
{{- $metadata := dict "name" (print .Release.Name "-gpu-bypass") "labels" (include "merapi.labels" . | fromYaml) }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{ toJson $metadata }}
spec:
  failurePolicy: Fail
  matchConstraints:
    # No update can change a pod's scheduler, its node or its devices.
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ append (dig "exemptNamespaces" (list "kube-system") $values) .Release.Namespace | uniq | toJson }}
  matchConditions:
    # A kubelet runs a static pod regardless. Refusing its mirror would only hide it from the scheduler.
    - name: not-a-mirror
      expression: "!('system:nodes' in request.userInfo.?groups.orValue([]))"
  variables:
    # The API server takes no request for a device without an equal limit.
    - name: limits
      expression: >-
        (object.spec.containers + object.spec.?initContainers.orValue([]))
        .map(container, dyn(container).?resources.?limits.orValue({}))
    - name: asksForGpus
      expression: >-
        variables.limits.exists(limits, limits.exists(name,
        (name.contains('gpu') || name.startsWith('nvidia.com/mig-')) && string(limits[name]) != '0'))
    # A pod does not say what its claims are for, and queues count the devices of every claim.
    - name: wish
      expression: >-
        variables.asksForGpus ? 'asks for GPUs' : size(object.spec.?resourceClaims.orValue([])) > 0 ? 'has ResourceClaims' : ''
  validations:
    - expression: variables.wish == '' || object.spec.?nodeName.orValue('') == ''
      reason: Forbidden
      messageExpression: >-
        'a pod that ' + variables.wish + ' must go through a queue: leave spec.nodeName out, and choose the node with a nodeSelector'
    - expression: variables.wish == '' || ({{ include "merapi.podIsOurs" . }})
      reason: Forbidden
      messageExpression: >-
        'a pod that ' + variables.wish + ' must go through a queue: set spec.schedulerName to {{ join " or " .Values.schedulerNames }}'
---
{{ include "merapi.policyBinding" $metadata }}
{{- end }}
