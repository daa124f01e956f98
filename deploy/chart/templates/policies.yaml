{{- range $path, $_ := .Files.Glob "files/templates/*.yaml" }}
---
{{ $.Files.Get $path }}
{{- end }}
{{- if .Values.mutators.enabled }}
{{- range $path, $_ := .Files.Glob "files/constraints/mutators/*.yaml" }}
{{- range splitList "\n---\n" ($.Files.Get $path) }}
{{- $mutator := fromYaml . }}
{{- if $mutator.kind }}
{{- $_ := mergeOverwrite $mutator.spec (dict "match" (deepCopy $.Values.match)) }}
---
{{ toYaml $mutator }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
