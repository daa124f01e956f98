{{- if .Values.webhook.enabled }}
# raygate generates the token.
apiVersion: v1
kind: Secret
{{ include "raygate.metadata" (list . "raygate-webhook-token" .Release.Namespace) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "raygate.metadata" (list . "raygate") }}
webhooks:
  - name: repair.raygate.io
    admissionReviewVersions: [v1]
    # raygate adds the caBundle, and the path, which holds the token.
    clientConfig:
      service:
        name: raygate
        namespace: {{ .Release.Namespace | quote }}
        port: {{ .Values.service.webhookPort }}
    failurePolicy: Ignore
    sideEffects: None
    reinvocationPolicy: IfNeeded
    timeoutSeconds: {{ .Values.webhook.timeoutSeconds }}
    # Gatekeeper judges nothing in these namespaces, so there is nothing to repair.
    namespaceSelector:
      matchExpressions:
        - {key: admission.gatekeeper.sh/ignore, operator: DoesNotExist}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [{{ include "raygate.gatekeeperNamespace" . | quote }}]}
    # No matchConditions, not even for scaling: a webhook that was skipped is not called again after a later one changes the pods.
    rules:
      {{- range $name, $group := include "raygate.judgedGroups" . | fromJson }}
      - apiGroups: [{{ $name }}]
        apiVersions: [{{ join ", " $group.versions }}]
        resources: [{{ join ", " $group.resources }}]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      {{- end }}
{{- end }}
