{{- if or (.Values.events).enabled (eq (.Values.constraints.layout | default "split") "combined") }}
{{- include "raygate.binding" (list . "raygate-progress") }}
rules:
  # What became of a workload that is not ready, for RayGate's audit and for Events.
  - apiGroups: [ray.io]
    resources: [rayclusters, rayjobs, rayservices, raycronjobs]
    verbs: [get, list{{ if (.Values.events).enabled }}, watch{{ end }}]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [events]
    verbs: [list{{ if (.Values.events).enabled }}, get, create, update{{ end }}]
  # Whether what a pod refers to exists.
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims]
    verbs: [get]
{{- end }}
