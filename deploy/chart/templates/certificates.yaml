{{- if eq .Values.certificates.source "self-managed" }}
# raygate fills this in. With no data here, an upgrade or a sync leaves what it wrote.
apiVersion: v1
kind: Secret
{{ include "raygate.metadata" (list . (include "raygate.certificateSecret" .) .Release.Namespace) }}
{{- else if eq .Values.certificates.source "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "raygate.metadata" (list . "raygate" .Release.Namespace) }}
spec:
  secretName: {{ include "raygate.certificateSecret" . }}
  dnsNames: {{ include "raygate.dnsNames" . }}
  usages: [digital signature, key encipherment, server auth]
  issuerRef: {{ .Values.certificates.issuerRef | default (dict "kind" "Issuer" "name" "raygate-ca") | toJson }}
{{- if not .Values.certificates.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "raygate.metadata" (list . "raygate-self-signed" .Release.Namespace) }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "raygate.metadata" (list . "raygate-ca" .Release.Namespace) }}
spec:
  isCA: true
  commonName: raygate-ca
  secretName: raygate-cert-manager-ca
  duration: 87600h
  issuerRef: {kind: Issuer, name: raygate-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "raygate.metadata" (list . "raygate-ca" .Release.Namespace) }}
spec:
  ca:
    secretName: raygate-cert-manager-ca
{{- end }}
{{- end }}
