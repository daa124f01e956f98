# What raygate itself creates, since Gatekeeper refuses a Provider until there is a CA,
# and a constraint until it has read the template. A change needs no restart.
apiVersion: v1
kind: ConfigMap
{{ include "raygate.metadata" (list . "raygate-installation" .Release.Namespace) }}
data:
  installation.yaml: |
    version: 1
    owner: raygate
    provider:
      url: {{ include "raygate.providerURL" . | quote }}
      timeoutSeconds: {{ .Values.provider.timeoutSeconds }}
      pin: {{ .Values.mutators.enabled }}
    certificate:
      secret: {{ include "raygate.certificateSecret" . | quote }}
      issue: {{ eq .Values.certificates.source "self-managed" }}
      dnsNames: {{ include "raygate.dnsNames" . }}
    gatekeeper:
      namespace: {{ include "raygate.gatekeeperNamespace" . | quote }}
      webhookConfiguration: {{ .Values.gatekeeper.webhookConfiguration | quote }}
      mtls: {{ .Values.mtls.enabled }}
      {{- with .Values.mtls.clientCA }}
      ca: {{ toJson . }}
      {{- end }}
    {{- if .Values.webhook.enabled }}
    webhook:
      configuration: raygate
      tokenSecret: raygate-webhook-token
    {{- end }}
    constraints:
      {{- /* A replica of the previous release reads this during an upgrade, and keeps only constraints of these kinds current. */}}
      kinds: [RayGate]
      {{- if .Values.constraints.create }}
      items:
        {{- include "raygate.constraints" . | trim | nindent 8 }}
      {{- end }}
