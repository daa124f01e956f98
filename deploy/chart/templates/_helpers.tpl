{{/* Names are fixed: the templates call the Provider by name, so a cluster holds one raygate. */}}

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

{{/* Each template's kind, mapped to the schemas of its parameters. */}}
{{- define "raygate.kinds" -}}
{{- $kinds := dict }}
{{- range $path, $_ := .Files.Glob "files/templates/*.yaml" }}
{{- $crd := ($.Files.Get $path | fromYaml).spec.crd.spec }}
{{- $_ := set $kinds $crd.names.kind $crd.validation.openAPIV3Schema.properties }}
{{- end }}
{{- toJson $kinds }}
{{- end }}

{{/* The mode's constraints with the values merged in. Each gets only the parameters that its template has. */}}
{{- define "raygate.constraints" -}}
{{- $kinds := include "raygate.kinds" . | fromJson }}
{{- $parameters := pick .Values "failClosed" "repair" "pinDigests" "qualifyShortNames" "exemptImages" }}
{{- $unknownCodes := deepCopy .Values.severities }}
{{- $overrides := deepCopy .Values.constraints.overrides }}
{{- $all := list }}
{{- range $path, $_ := .Files.Glob (printf "files/constraints/%s/*.yaml" .Values.mode) }}
{{- range splitList "\n---\n" ($.Files.Get $path) }}
{{- $constraint := fromYaml . }}
{{- if $constraint.kind }}
{{- $schema := get $kinds $constraint.kind }}
{{- $own := dict }}
{{- range $code, $severity := $.Values.severities }}
{{- if hasKey $schema.severities.properties $code }}
{{- $_ := merge $own (dict "severities" (dict $code $severity)) }}
{{- $_ := unset $unknownCodes $code }}
{{- end }}
{{- end }}
{{- range $name, $value := $parameters }}
{{- if and $value (hasKey $schema $name) }}
{{- $_ := set $own $name $value }}
{{- end }}
{{- end }}
{{- $name := $constraint.metadata.name }}
{{- $_ := mergeOverwrite $constraint.spec (deepCopy (dict "parameters" $own "match" $.Values.match)) (get $overrides $name | default dict) }}
{{- $_ := unset $overrides $name }}
{{- $all = append $all $constraint }}
{{- end }}
{{- end }}
{{- end }}
{{- with $unknownCodes }}
{{- fail (printf "severities: no template has the code %s" (keys . | sortAlpha | join ", ")) }}
{{- end }}
{{- with $overrides }}
{{- fail (printf "constraints.overrides: no constraint is named %s" (keys . | sortAlpha | join ", ")) }}
{{- end }}
{{- toYaml $all }}
{{- end }}
