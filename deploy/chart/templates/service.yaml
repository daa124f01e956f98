apiVersion: v1
kind: Service
{{ include "raygate.metadata" (list . "raygate" .Release.Namespace) }}
spec:
  selector:
    {{- include "raygate.selector" . | nindent 4 }}
  ports:
    - {name: provider, port: {{ .Values.service.providerPort }}, targetPort: 8443, protocol: TCP}
    {{- if .Values.webhook.enabled }}
    - {name: webhook, port: {{ .Values.service.webhookPort }}, targetPort: 9443, protocol: TCP}
    {{- end }}
    - {name: metrics, port: {{ .Values.service.metricsPort }}, targetPort: 8080, protocol: TCP}
