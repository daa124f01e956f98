{{- $rehearses := include "raygate.rehearses" . }}
{{- $isUpgrade := and .Release.IsUpgrade (include "raygate.hasAdmissionPolicies" .) }}
{{- /* Once there, the fence stays until uninstall, so that no rollback can bring the right back ahead of it. */}}
{{- if or $rehearses (and $isUpgrade (lookup "admissionregistration.k8s.io/v1" "ValidatingAdmissionPolicy" "" "raygate-rehearsal")) }}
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
      - {apiGroups: [rbac.authorization.k8s.io], apiVersions: ["*"], resources: [clusterrolebindings], resourceNames: [raygate-rehearsal], operations: [UPDATE]}
  matchConditions:
    - name: is-raygate
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:raygate'
    # raygate may bind the right to itself, and to nobody else. By trying that, it sees the policy at work before it has the right.
    - name: is-not-its-own-grant
      expression: >-
        request.kind.kind != 'ClusterRoleBinding' || dyn(object).?subjects.orValue([]).exists(s,
        [s.kind, s.?namespace.orValue(''), s.name] != ['ServiceAccount', '{{ .Release.Namespace }}', 'raygate'])
  variables:
    - name: pod
      expression: dyn(object).spec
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
    - name: tolerations
      expression: >-
        variables.pod.?tolerations.orValue([]).filter(t, !t.?key.orValue('').startsWith('node.kubernetes.io/')).map(t,
        'toleration,' + t.?key.orValue('') + ',' + t.?operator.orValue('') + ',' + t.?effect.orValue('') + ',' + t.?value.orValue('') + ' ')
  validations:
    - expression: "false"
      message: "raygate's rehearsal ends here:"
      # Tolerations come first, since release 0.2 reads nothing of a list that holds an entry that it does not know.
      messageExpression: >-
        (request.kind.kind != 'Pod' ? '' : variables.tolerations.join('')) +
        "raygate's rehearsal ends here:" + (request.kind.kind != 'Pod' ? '' :
        ' account,' + string(variables.pod.?serviceAccountName.orValue('default')) + ' ' + (variables.secrets + variables.containers + variables.volumes).join(' '))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "raygate.metadata" (list . "raygate-rehearsal") }}
spec:
  policyName: raygate-rehearsal
  validationActions: [Deny]
{{- end }}
{{- if $rehearses }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "raygate.metadata" (list . "raygate-rehearsal") }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create]
---
# It has no subject: raygate adds itself once it has seen the fence hold, and takes itself out when it no longer does.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "raygate.metadata" (list . "raygate-rehearsal") }}
  annotations:
    raygate.io/subjects: set-by-raygate
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: raygate-rehearsal}
{{- /* The previous release's chart named the subject. Dropping it would stop rehearsal until the first new pod runs. */}}
{{- $stored := and $isUpgrade (lookup "rbac.authorization.k8s.io/v1" "ClusterRoleBinding" "" "raygate-rehearsal") | default dict }}
{{- if and $stored.subjects (not (dig "metadata" "annotations" "raygate.io/subjects" "" $stored)) }}
subjects: {{ toJson $stored.subjects }}
{{- end }}
{{- include "raygate.binding" (list . "raygate-fence") }}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    resourceNames: [raygate-rehearsal]
    verbs: [get, list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings]
    resourceNames: [raygate-rehearsal]
    verbs: [get, list, watch, update]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [raygate-rehearsal]
    verbs: [bind]
{{- end }}
