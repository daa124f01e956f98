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
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [{{ .Values.gatekeeper.namespace | quote }}]}
    # The templates pass such an update unread, so scaling, suspending and finalizers need not wait for raygate.
    matchConditions:
      - name: not-a-routine-update
        expression: |-
          request.operation != 'UPDATE' || !has(object.spec) || !has(oldObject.spec) ||
          oldObject.spec.exists(field, field != 'suspend' && !(field in object.spec)) ||
          object.spec.exists(field, field != 'suspend' && (
            !(field in oldObject.spec) ||
            (field == 'workerGroupSpecs'
              ? object.spec[field].map(g, [g.groupName, g.template]) != oldObject.spec[field].map(g, [g.groupName, g.template])
              : object.spec[field] != oldObject.spec[field])))
    rules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        resources: [rayclusters, rayjobs, rayservices, raycronjobs]
        operations: [CREATE, UPDATE]
        scope: Namespaced
{{- end }}
