{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "raygate.metadata" (list . "raygate" .Release.Namespace) }}
spec:
  podSelector:
    matchLabels:
      {{- include "raygate.selector" . | nindent 6 }}
  policyTypes: [Ingress{{ if .Values.networkPolicy.egress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: 8443, protocol: TCP}]
      from:
        {{- with .Values.networkPolicy.providerFrom }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: {{ include "raygate.gatekeeperNamespace" . | quote }}
          podSelector:
            matchLabels:
              gatekeeper.sh/system: "yes"
        {{- end }}
    {{- if .Values.webhook.enabled }}
    # No selector matches the API server on every platform; the token authenticates it.
    - ports: [{port: 9443, protocol: TCP}]
      {{- with .Values.networkPolicy.webhookFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
    - ports: [{port: 8080, protocol: TCP}]
      {{- with .Values.networkPolicy.metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
  {{- with .Values.networkPolicy.egress }}
  egress:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
