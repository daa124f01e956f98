{{ .Files.Get "files/template.yaml" }}
{{- if .Values.mutators.enabled }}
{{- $groups := include "raygate.judgedGroups" . | fromJson }}
{{- $match := deepCopy (.Values.match | default dict) }}
{{- include "raygate.dropEmptyNames" (list $match "namespaces" "excludedNamespaces") }}
{{- range splitList "\n---\n" (.Files.Get "files/mutators.yaml") }}
{{- $mutator := fromYaml . }}
{{- $target := first $mutator.spec.applyTo }}
{{- if has (first $target.kinds) (dig (first $target.groups) "kinds" list $groups) }}
{{- $_ := mergeOverwrite $mutator.spec (dict "match" (deepCopy $match)) }}
---
{{ toYaml $mutator }}
{{- end }}
{{- end }}
{{- end }}
