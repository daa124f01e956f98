{{- if include "raygate.rehearses" . }}
# The fence: raygate may dry-run pods and Jobs, and this refuses every one, so that it can never create any.
# provider/internal/lookup/rehearsal reads from the message what the pod had become by then.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "raygate.metadata" (list . "raygate-rehearsal") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: ["", batch], apiVersions: ["*"], resources: [pods, jobs], operations: [CREATE]}
  matchConditions:
    - name: is-raygate
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:raygate'
  variables:
    - name: pod
      expression: dyn(object.spec)
    - name: secrets
      expression: variables.pod.?imagePullSecrets.orValue([]).map(s, 'secret,' + s.?name.orValue(''))
    - name: containers
      expression: >-
        (variables.pod.containers + variables.pod.?initContainers.orValue([])).map(c,
        'container,' + c.name + ',' + c.imagePullPolicy + ',' + string(
        c.?securityContext.?runAsNonRoot.or(variables.pod.?securityContext.?runAsNonRoot).orValue(false) == true &&
        !c.?securityContext.?runAsUser.or(variables.pod.?securityContext.?runAsUser).hasValue()) + ',' + c.image)
    - name: volumes
      expression: >-
        variables.pod.?volumes.orValue([]).filter(v, has(v.image)).map(v,
        'container,volume/' + v.name + ',' + v.image.?pullPolicy.orValue('') + ',false,' + v.image.reference)
  validations:
    - expression: "false"
      message: "raygate's rehearsal ends here:"
      messageExpression: >-
        "raygate's rehearsal ends here:" + (request.kind.kind != 'Pod' ? '' :
        ' account,' + string(variables.pod.?serviceAccountName.orValue('default')) + ' ' + (variables.secrets + variables.containers + variables.volumes).join(' '))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "raygate.metadata" (list . "raygate-rehearsal") }}
spec:
  policyName: raygate-rehearsal
  validationActions: [Deny]
{{- include "raygate.binding" (list . "raygate-rehearsal") }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create]
{{- end }}
