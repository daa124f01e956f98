{{- range $path, $_ := .Files.Glob "files/templates/*.yaml" }}
---
{{ $.Files.Get $path }}
{{- end }}
{{- if .Values.mutators.enabled }}
{{- $groups := include "raygate.judgedGroups" . | fromJson }}
{{- range $path, $_ := .Files.Glob "files/constraints/mutators/*.yaml" }}
{{- range splitList "\n---\n" ($.Files.Get $path) }}
{{- $mutator := fromYaml . }}
{{- if $mutator.kind }}
{{- $target := first $mutator.spec.applyTo }}
{{- if has (first $target.kinds) (dig (first $target.groups) "kinds" list $groups) }}
{{- $_ := mergeOverwrite $mutator.spec (dict "match" (deepCopy $.Values.match)) }}
---
{{ toYaml $mutator }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
