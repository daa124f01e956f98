{{- $metadata := include "raygate.metadata" (list . "raygate" .Release.Namespace) | fromYaml }}
{{- $_ := merge $metadata.metadata.labels .Values.monitoring.labels }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ toYaml $metadata }}
spec:
  selector:
    matchLabels:
      {{- include "raygate.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
{{- end }}
{{- if .Values.monitoring.prometheusRule }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ toYaml $metadata }}
spec:
  {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
