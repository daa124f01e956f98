apiVersion: apps/v1
kind: Deployment
{{ include "raygate.metadata" (list . "raygate" .Release.Namespace) }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "raygate.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "raygate.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "raygate.io/config-digest" (include "raygate.config" . | sha256sum)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: raygate
      # No runAsUser: the image's user is not root, and OpenShift assigns its own.
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      containers:
        - name: raygate
          image: {{ include "raygate.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --installation={{ .Release.Namespace }}
            - --config=/etc/raygate/config.yaml
            - --gatekeeper-namespace={{ include "raygate.gatekeeperNamespace" . }}
            - --listen=:8443
            {{- if .Values.webhook.enabled }}
            - --webhook-listen=:9443
            {{- end }}
            - --ops-listen=:8080
            {{- if not .Values.mtls.enabled }}
            - --insecure-any-client
            {{- else if .Values.mtls.clientName }}
            - --client-name={{ .Values.mtls.clientName }}
            {{- end }}
            - --shutdown-delay=5s
            - --log-level={{ .Values.logLevel }}
            {{- if (.Values.events).enabled }}
            - --events
            {{- end }}
            {{- if include "raygate.rehearses" . }}
            - --rehearse
            {{- end }}
          env:
            - name: GOMEMLIMIT
              valueFrom:
                resourceFieldRef: {resource: limits.memory, divisor: "1"}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: provider, containerPort: 8443, protocol: TCP}
            {{- if .Values.webhook.enabled }}
            - {name: webhook, containerPort: 9443, protocol: TCP}
            {{- end }}
            - {name: metrics, containerPort: 8080, protocol: TCP}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/raygate, readOnly: true}
            {{- with .Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: raygate-config}
        {{- with .Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "raygate.selector" . | nindent 14 }}
        {{- end }}
      {{- range $name, $value := pick .Values "affinity" "imagePullSecrets" "initContainers" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- if $value }}
      {{- dict $name $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
{{- if .Values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "raygate.metadata" (list . "raygate" .Release.Namespace) }}
spec:
  maxUnavailable: {{ .Values.podDisruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "raygate.selector" . | nindent 6 }}
{{- end }}
