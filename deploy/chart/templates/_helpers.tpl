{{/* Names are fixed: the template calls the Provider by name, so a cluster holds one raygate. */}}

{{- define "raygate.selector" -}}
app.kubernetes.io/name: raygate
{{- end }}

{{- define "raygate.labels" -}}
{{ include "raygate.selector" . }}
app.kubernetes.io/part-of: raygate
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Takes (list $ name) for a cluster-scoped object and (list $ name namespace) for any other. */}}
{{- define "raygate.metadata" -}}
metadata:
  name: {{ index . 1 }}
  {{- if gt (len .) 2 }}
  namespace: {{ index . 2 | quote }}
  {{- end }}
  labels:
    {{- include "raygate.labels" (first .) | nindent 4 }}
{{- end }}

{{/*
Helm reads `--set name={}` as a list of one empty name. Takes (list map key...), drops the empty names from those lists,
and then the lists that are empty. It renders nothing.
*/}}
{{- define "raygate.dropEmptyNames" -}}
{{- $map := first . | default dict }}
{{- range $key := rest . }}
  {{- with get $map $key | default list | compact }}
    {{- $_ := set $map $key . }}
  {{- else }}
    {{- $_ := unset $map $key }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "raygate.host" -}}
raygate.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "raygate.providerURL" -}}
{{ .Values.provider.url | default (printf "https://%s:%d" (include "raygate.host" .) (int .Values.service.providerPort)) }}
{{- end }}

{{- define "raygate.dnsNames" -}}
{{ list (include "raygate.host" .) (urlParse (include "raygate.providerURL" .)).hostname | uniq | toJson }}
{{- end }}

{{- define "raygate.certificateSecret" -}}
{{- if eq .Values.certificates.source "existing" -}}
{{ required "certificates.source is existing: set certificates.existingSecret" .Values.certificates.existingSecret }}
{{- else if eq .Values.certificates.source "cert-manager" -}}
raygate-cert-manager-tls
{{- else -}}
raygate-tls
{{- end }}
{{- end }}

{{- define "raygate.image" -}}
{{- $repository := required "no image is published: run `make push IMAGE=REPOSITORY:TAG`, then set image.repository and image.tag" .Values.image.repository -}}
{{- if .Values.image.digest -}}
{{ $repository }}@{{ .Values.image.digest }}
{{- else -}}
{{ $repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}
{{- end }}

{{- define "raygate.config" -}}
{{- $config := merge (dict "version" 1) (deepCopy .Values.config) }}
{{- include "raygate.dropEmptyNames" (list $config.network "allowedHosts") }}
{{- range $config.registries }}
{{- include "raygate.dropEmptyNames" (list . "mirrors") }}
{{- end }}
{{- with .Values.secrets.namespaces }}
{{- $_ := set $config "secrets" (dict "namespaces" .) }}
{{- end }}
{{- if .Values.mutators.enabled }}
{{- if not .Values.mutators.streamNamespaces }}
{{- fail "mutators.enabled pins nothing until mutators.streamNamespaces lists a namespace" }}
{{- end }}
{{- $_ := set $config "mutators" (dict "streamNamespaces" .Values.mutators.streamNamespaces) }}
{{- end }}
{{- toYaml $config }}
{{- end }}

{{/* The value if it is set, else where Gatekeeper's webhook has its Service. `helm template` sees no cluster, and gets the usual name. */}}
{{- define "raygate.gatekeeperNamespace" -}}
{{- $namespace := .Values.gatekeeper.namespace }}
{{- if not $namespace }}
  {{- range (lookup "admissionregistration.k8s.io/v1" "ValidatingWebhookConfiguration" "" .Values.gatekeeper.webhookConfiguration).webhooks }}
    {{- $namespace = $namespace | default (dig "clientConfig" "service" "namespace" "" .) }}
  {{- end }}
{{- end }}
{{- $namespace | default "gatekeeper-system" }}
{{- end }}

{{/* Not empty if the cluster has ValidatingAdmissionPolicy. `helm template` knows no kinds, and goes by the version alone. */}}
{{- define "raygate.hasAdmissionPolicies" -}}
{{- $served := .Capabilities.APIVersions }}
{{- if $served.Has "admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration" }}
  {{- if $served.Has "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy" }}true{{ end }}
{{- else if semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version }}true{{ end }}
{{- end }}

{{/* Not empty if raygate dry-runs pods. */}}
{{- define "raygate.rehearses" -}}
{{- if (.Values.rehearsal).enabled }}{{ include "raygate.hasAdmissionPolicies" . }}{{ end }}
{{- end }}
