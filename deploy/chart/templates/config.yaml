apiVersion: v1
kind: ConfigMap
{{ include "raygate.metadata" (list . "raygate-config" .Release.Namespace) }}
data:
  config.yaml: |
    {{- include "raygate.config" . | nindent 4 }}
