{{/* The entries of files/kinds.yaml that the value `kinds` selects, in any case, as a JSON list. The flag --kinds has the same rule. */}}
{{- define "raygate.judgedKinds" -}}
{{- $table := .Files.Get "files/kinds.yaml" | fromYamlArray }}
{{- $names := .Values.kinds | default list | compact | toJson | lower | fromJsonArray }}
{{- $known := list }}
{{- $namesKubeRay := false }}
{{- range $table }}
  {{- $known = append $known .kind }}
  {{- $namesKubeRay = or $namesKubeRay (and .kuberay (has (lower .kind) $names)) }}
{{- end }}
{{- range .Values.kinds | default list | compact }}
  {{- if not (has (lower .) ($known | toJson | lower | fromJsonArray)) }}
    {{- fail (printf "kinds: %q is unknown; the kinds are %s" . (join ", " $known)) }}
  {{- end }}
{{- end }}
{{- $judged := list }}
{{- range $table }}
  {{- if or (has (lower .kind) $names) (and .kuberay (not $namesKubeRay)) (not (or $names .optIn)) }}
    {{- $judged = append $judged . }}
  {{- end }}
{{- end }}
{{- toJson $judged }}
{{- end }}

{{/* Each API group of the judged kinds, mapped to its kinds, versions and resources, as JSON. */}}
{{- define "raygate.judgedGroups" -}}
{{- $groups := dict }}
{{- range include "raygate.judgedKinds" . | fromJsonArray }}
  {{- $group := get $groups .group | default (dict "kinds" list "versions" list "resources" list) }}
  {{- $_ := set $groups .group (dict
    "kinds" (append $group.kinds .kind)
    "versions" (concat $group.versions .versions | uniq)
    "resources" (append $group.resources .resource)) }}
{{- end }}
{{- toJson $groups }}
{{- end }}
