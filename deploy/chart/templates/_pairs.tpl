{{/* A pair is a template's two constraints: one reports its errors, and one its warnings. */}}

{{/* Takes the text of a constraints file, and gives {errors, warnings} as JSON. */}}
{{- define "raygate.readPair" -}}
{{- $pair := dict }}
{{- range splitList "\n---\n" . }}
  {{- $constraint := fromYaml . }}
  {{- $_ := set $pair $constraint.spec.parameters.report $constraint }}
{{- end }}
{{- toJson $pair }}
{{- end }}

{{/*
Takes (list $ pair schema parameters severities), and gives the two constraints as a JSON list. They get
the parameters and severities that the template's schema has, the judged kinds, `match`, and last their overrides.
*/}}
{{- define "raygate.configurePair" -}}
{{- $root := index . 0 }}
{{- $pair := deepCopy (index . 1) }}
{{- $schema := index . 2 }}
{{- $parameters := dict }}
{{- range $name, $value := index . 3 }}
  {{- if and $value (hasKey $schema $name) }}
    {{- $_ := set $parameters $name $value }}
  {{- end }}
{{- end }}
{{- if and (eq (toString $root.Values.allowIgnore) "false") (hasKey $schema "allowIgnore") }}
  {{- $_ := set $parameters "allowIgnore" false }}
{{- end }}
{{- range $code, $severity := index . 4 }}
  {{- if hasKey $schema.severities.properties $code }}
    {{- $_ := merge $parameters (dict "severities" (dict $code $severity)) }}
  {{- end }}
{{- end }}
{{- $kinds := list }}
{{- range $name, $group := include "raygate.judgedGroups" $root | fromJson }}
  {{- $kinds = append $kinds (dict "apiGroups" (list $name) "kinds" $group.kinds) }}
{{- end }}

{{- $overrides := $root.Values.constraints.overrides | default dict }}
{{- $errors := get $overrides $pair.errors.metadata.name | default dict }}
{{- $warnings := get $overrides $pair.warnings.metadata.name | default dict }}
{{- include "raygate.refuseContradictions" (list $pair $errors $warnings) }}
{{- /* An override of the warnings constraint may add a denial, but never lifts one. */}}
{{- $fromWarnings := include "raygate.sharedWithTwin" (list $warnings (list "error")) | fromJson }}
{{- $fromErrors := include "raygate.sharedWithTwin" (list $errors (list "error" "warning")) | fromJson }}
{{- range list (list $pair.errors $fromWarnings $errors) (list $pair.warnings $fromErrors $warnings) }}
  {{- $_ := mergeOverwrite (index . 0).spec
    (deepCopy (dict "parameters" $parameters "match" (dict "kinds" $kinds)))
    (deepCopy (dict "match" ($root.Values.match | default dict)))
    (index . 1)
    (deepCopy (index . 2)) }}
{{- end }}
{{- list $pair.errors $pair.warnings | toJson }}
{{- end }}

{{/*
Takes (list override severities), and gives the part of the override that sets one of those severities, as JSON. The twin
needs it too, or each constraint could leave the finding to the other. failClosed sets the severity of provider-unavailable.
*/}}
{{- define "raygate.sharedWithTwin" -}}
{{- $parameters := (index . 0).parameters | default dict }}
{{- $severities := index . 1 }}
{{- $shared := dict }}
{{- if has (ternary "error" "warning" (not (empty $parameters.failClosed))) $severities }}
  {{- $shared = pick $parameters "failClosed" }}
{{- end }}
{{- range $code, $severity := $parameters.severities }}
  {{- if has $severity $severities }}
    {{- $_ := merge $shared (dict "severities" (dict $code $severity)) }}
  {{- end }}
{{- end }}
{{- dict "parameters" $shared | toJson }}
{{- end }}

{{/* Takes (list pair errorsOverride warningsOverride). Fails if each override leaves a code to the other constraint. */}}
{{- define "raygate.refuseContradictions" -}}
{{- $pair := index . 0 }}
{{- $errors := (index . 1).parameters | default dict }}
{{- $warnings := (index . 2).parameters | default dict }}
{{- $lost := list }}
{{- range $code, $severity := $errors.severities }}
  {{- if and (eq $severity "warning") (eq (get ($warnings.severities | default dict) $code) "error") }}
    {{- $lost = append $lost $code }}
  {{- end }}
{{- end }}
{{- if and (hasKey $errors "failClosed") (not $errors.failClosed) $warnings.failClosed }}
  {{- $lost = append $lost "provider-unavailable (failClosed)" }}
{{- end }}
{{- if and $lost (eq ($errors.report | default "errors") "errors") (eq ($warnings.report | default "warnings") "warnings") }}
  {{- fail (printf "constraints.overrides: %s and %s contradict each other, so neither would report %s. Set it on one of them only"
    $pair.errors.metadata.name $pair.warnings.metadata.name (join ", " $lost)) }}
{{- end }}
{{- end }}
