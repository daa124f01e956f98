{{/* Each ConstraintTemplate's kind, mapped to the schemas of its parameters, as JSON. */}}
{{- define "raygate.parameterSchemas" -}}
{{- $schemas := dict }}
{{- range $path, $_ := .Files.Glob "files/templates/*.yaml" }}
  {{- $crd := ($.Files.Get $path | fromYaml).spec.crd.spec }}
  {{- $_ := set $schemas $crd.names.kind $crd.validation.openAPIV3Schema.properties }}
{{- end }}
{{- if not (and $schemas (.Files.Glob "files/constraints/**")) }}
  {{- fail "the chart has no ConstraintTemplates or constraints: files/templates and files/constraints must be symbolic links into the repository. Clone all of it with `git clone -c core.symlinks=true`, or install the archive that `helm package` makes from such a clone" }}
{{- end }}
{{- toJson $schemas }}
{{- end }}

{{/* The constraints to install, as a YAML list. */}}
{{- define "raygate.constraints" -}}
{{- $schemas := include "raygate.parameterSchemas" . | fromJson }}
{{- $combined := eq (.Values.constraints.layout | default "split") "combined" }}
{{- $overrides := .Values.constraints.overrides | default dict }}
{{- $parameters := pick .Values "failClosed" "repair" "pinDigests" "qualifyShortNames" "exemptImages" }}
{{- $severities := .Values.severities | default dict }}
{{- $rayGate := include "raygate.readPair" (.Files.Get (printf "files/constraints/raygate/%s.yaml" .Values.mode)) | fromJson }}

{{- /* The split layout's pairs. The combined layout keeps those that are overridden by name. */}}
{{- $pairs := list }}
{{- $unknownNames := $overrides }}
{{- range $path, $_ := .Files.Glob (printf "files/constraints/%s/*.yaml" .Values.mode) }}
  {{- $pair := include "raygate.readPair" ($.Files.Get $path) | fromJson }}
  {{- $unknownNames = omit $unknownNames $pair.errors.metadata.name $pair.warnings.metadata.name }}
  {{- if or (not $combined) (get $overrides $pair.errors.metadata.name) (get $overrides $pair.warnings.metadata.name) }}
    {{- $pairs = append $pairs $pair }}
  {{- end }}
{{- end }}

{{- range $rayGate }}
  {{- if and (not $combined) (hasKey $overrides .metadata.name) }}
    {{- fail (printf "constraints.overrides: constraint %s exists only with constraints.layout=combined" .metadata.name) }}
  {{- end }}
  {{- $unknownNames = omit $unknownNames .metadata.name }}
{{- end }}
{{- with $unknownNames }}
  {{- fail (printf "constraints.overrides: no constraint is named %s" (keys . | sortAlpha | join ", ")) }}
{{- end }}
{{- $unknownCodes := $severities }}
{{- range $code, $_ := (get $schemas $rayGate.errors.kind).severities.properties }}
  {{- $unknownCodes = omit $unknownCodes $code }}
{{- end }}
{{- with $unknownCodes }}
  {{- fail (printf "severities: no template has the code %s" (keys . | sortAlpha | join ", ")) }}
{{- end }}
{{- range include "raygate.judgedKinds" . | fromJsonArray }}
  {{- if and (not .kuberay) (not $combined) }}
    {{- fail (printf "kinds: %s needs constraints.layout=combined, since the split layout judges only KubeRay's kinds" .kind) }}
  {{- else if and (not .kuberay) $pairs }}
    {{- $kept := (first $pairs).errors }}
    {{- fail (printf "kinds: %s would not get the checks of %s, which judges only KubeRay's kinds and is kept because constraints.overrides names %s or its twin. Set `severities` instead, or override %s" .kind $kept.kind $kept.metadata.name $rayGate.errors.metadata.name) }}
  {{- end }}
{{- end }}

{{- $all := list }}
{{- $keptKinds := list }}
{{- $keptCodes := dict }}
{{- range $pairs }}
  {{- $schema := get $schemas .errors.kind }}
  {{- $all = concat $all (include "raygate.configurePair" (list $ . $schema $parameters $severities) | fromJsonArray) }}
  {{- $keptKinds = append $keptKinds .errors.kind }}
  {{- range $code, $_ := $schema.severities.properties }}
    {{- $_ := set $keptCodes $code "ignore" }}
  {{- end }}
{{- end }}

{{- /* So that nothing is said or repaired twice, RayGate ignores the kept pairs' codes, and leaves pinning to a kept pair that pins. */}}
{{- if $combined }}
  {{- range $keptKinds }}
    {{- if hasKey (get $schemas .) "pinDigests" }}
      {{- $parameters = omit $parameters "pinDigests" "qualifyShortNames" }}
    {{- end }}
  {{- end }}
  {{- if $keptKinds }}
    {{- range $rayGate }}
      {{- $_ := merge .metadata (dict "annotations" (dict "raygate.io/delegates-to" (join "," $keptKinds))) }}
    {{- end }}
  {{- end }}
  {{- $schema := get $schemas $rayGate.errors.kind }}
  {{- $all = concat $all (include "raygate.configurePair" (list $ $rayGate $schema $parameters (merge $keptCodes $severities)) | fromJsonArray) }}
{{- end }}
{{- toYaml $all }}
{{- end }}
