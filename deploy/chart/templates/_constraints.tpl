{{/* The pair of constraints, as a YAML list. Both get the same parameters, so that neither leaves a finding to the other. */}}
{{- define "raygate.constraints" -}}
{{- $parameters := dict }}
{{- range $name, $value := pick .Values "failClosed" "repair" "pinDigests" "qualifyShortNames" "exemptImages" "severities" }}
  {{- if $value }}
    {{- $_ := set $parameters $name $value }}
  {{- end }}
{{- end }}
{{- include "raygate.dropEmptyNames" (list $parameters "exemptImages") }}
{{- if eq (toString .Values.allowIgnore) "false" }}
  {{- $_ := set $parameters "allowIgnore" false }}
{{- end }}
{{- $kinds := list }}
{{- range $name, $group := include "raygate.judgedGroups" . | fromJson }}
  {{- $kinds = append $kinds (dict "apiGroups" (list $name) "kinds" $group.kinds) }}
{{- end }}
{{- $match := merge (deepCopy (.Values.match | default dict)) (dict "kinds" $kinds) }}
{{- $actions := get (dict
  "enforce" (dict "errors" "deny" "warnings" "warn")
  "warn" (dict "errors" "warn" "warnings" "warn")
  "audit-only" (dict "errors" "dryrun" "warnings" "dryrun")) .Values.mode }}
{{- range $name, $report := dict "raygate" "errors" "raygate-warnings" "warnings" }}
{{- $spec := dict "enforcementAction" (get $actions $report) "match" $match "parameters" (merge (dict "report" $report) $parameters) }}
{{- $spec = mergeOverwrite (deepCopy $spec) (get ($.Values.constraints.overrides | default dict) $name | default dict | deepCopy) }}
{{- include "raygate.dropEmptyNames" (list $spec.match "namespaces" "excludedNamespaces") }}
- apiVersion: constraints.gatekeeper.sh/v1beta1
  kind: RayGate
  metadata:
    name: {{ $name }}
    labels:
      app.kubernetes.io/part-of: raygate
  spec:
    {{- toYaml $spec | nindent 4 }}
{{- end }}
{{- end }}
