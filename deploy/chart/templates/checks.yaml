{{- /* What values.schema.json cannot check, or cannot give a useful message for. This file renders nothing. */}}

{{- $schema := (.Files.Get "files/template.yaml" | fromYaml).spec.crd.spec.validation.openAPIV3Schema }}
{{- range $code, $_ := .Values.severities }}
  {{- if not (hasKey $schema.properties.severities.properties $code) }}
    {{- fail (printf "severities: there is no finding with the code %s; docs/reference/findings.md lists them" $code) }}
  {{- end }}
{{- end }}

{{- $step := "With the chart that you have now (of commit ec5ed87; upgrade an older one to that first), run `helm upgrade --reuse-values --set constraints.layout=combined`. Wait until `kubectl get constraints` shows only RayGate's, then upgrade to this chart. CHANGELOG.md has the details" }}
{{- if eq (.Values.constraints.layout | default "") "split" }}
  {{- fail (printf "constraints.layout is split, but RayGate is now the only template. For a new installation, drop that value. Otherwise: %s" $step) }}
{{- end }}

{{- $removal := "To remove a stored override, edit the output of `helm get values`, and pass it with -f in place of --reuse-values" }}
{{- range $name, $override := .Values.constraints.overrides }}
  {{- if not (has $name (list "raygate" "raygate-warnings")) }}
    {{- fail (printf "constraints.overrides: no constraint is named %s; they are raygate and raygate-warnings. To lower or drop some findings, set their codes in `severities`. %s" $name $removal) }}
  {{- end }}
  {{- with $override.parameters }}
    {{- fail (printf "constraints.overrides.%s.parameters: both constraints must have the same parameters, so set the chart's own value instead: %s. %s" $name (keys . | sortAlpha | join ", ") $removal) }}
  {{- end }}
{{- end }}

{{- /* An upgrade deletes the templates that this chart lacks, and Gatekeeper drops their constraints at once. */}}
{{- if .Release.IsUpgrade }}
  {{- $dropped := list }}
  {{- range (lookup "templates.gatekeeper.sh/v1" "ConstraintTemplate" "" "").items }}
    {{- $kind := .spec.crd.spec.names.kind }}
    {{- $isOurs := eq (dig "annotations" "meta.helm.sh/release-name" "" .metadata) $.Release.Name }}
    {{- if and $isOurs (ne $kind "RayGate") (dig "status" "created" false .) }}
      {{- range (lookup "constraints.gatekeeper.sh/v1beta1" $kind "" "").items }}
        {{- $dropped = append $dropped .metadata.name }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- with $dropped }}
    {{- fail (printf "RayGate is now the only template, so this upgrade would drop the constraints %s. Replace any that you wrote yourself by RayGate's. For the others: %s" (join ", " .) $step) }}
  {{- end }}
{{- end }}
