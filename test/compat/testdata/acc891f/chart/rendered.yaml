apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
  namespace: raygate-system
spec:
  egress:
  - ports:
    - port: 443
  ingress:
  - from:
    - ipBlock:
        cidr: 10.0.0.0/16
    ports:
    - port: 8443
      protocol: TCP
  - from:
    - ipBlock:
        cidr: 10.1.0.0/16
    ports:
    - port: 9443
      protocol: TCP
  - from:
    - ipBlock:
        cidr: 10.2.0.0/16
    ports:
    - port: 8080
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/name: raygate
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
  namespace: raygate-system
spec:
  maxUnavailable: 50%
  selector:
    matchLabels:
      app.kubernetes.io/name: raygate
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    corp.test/role: raygate
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
  namespace: raygate-system
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-webhook-token
  namespace: raygate-system
---
apiVersion: v1
data:
  config.yaml:
    deadline: 2s
    login:
      credentialProviderBinDir: /corp/bin
      credentialProviderConfig: /corp/providers.yaml
      docker: true
    mutators:
      streamNamespaces:
      - ml
    network:
      allowedHosts:
      - private.test
      - mirror.test
      proxyResolves: true
    operator:
      accounts:
      - name: kuberay-operator
        namespace: ray-system
      finalizerEnforcement: enabled
    platform: openshift
    registries:
    - ca: PEM
      caFile: /corp/ca.crt
      host: private.test
      mirrors:
      - mirror.test
      nodeAuthenticated: true
      plainHTTP: true
    secrets:
      namespaces:
      - ml
      - research
    version: 1
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-config
  namespace: raygate-system
---
apiVersion: v1
data:
  installation.yaml:
    certificate:
      dnsNames:
      - raygate.raygate-system.svc
      - raygate.corp.test
      issue: false
      secret: raygate-cert-manager-tls
    constraints:
      kinds:
      - RayFinalizerRBAC
      - RayImagePull
      - RayImageStreams
      - RayPullSecrets
      - RayVersions
    gatekeeper:
      ca: PEM
      mtls: true
      namespace: policy
      webhookConfiguration: policy-webhook
    owner: raygate
    provider:
      pin: true
      timeoutSeconds: 3
      url: https://raygate.corp.test:8443
    version: 1
    webhook:
      configuration: raygate
      tokenSecret: raygate-webhook-token
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-installation
  namespace: raygate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: raygate
subjects:
- kind: ServiceAccount
  name: raygate
  namespace: raygate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
  namespace: raygate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-gatekeeper-config
  namespace: policy
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-secrets
  namespace: ml
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-secrets
  namespace: research
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-registry-cas
  namespace: openshift-config
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
  namespace: raygate-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: raygate
subjects:
- kind: ServiceAccount
  name: raygate
  namespace: raygate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-gatekeeper-config
  namespace: policy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: raygate-gatekeeper-config
subjects:
- kind: ServiceAccount
  name: raygate
  namespace: raygate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-secrets
  namespace: ml
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: raygate-secrets
subjects:
- kind: ServiceAccount
  name: raygate
  namespace: raygate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-secrets
  namespace: research
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: raygate-secrets
subjects:
- kind: ServiceAccount
  name: raygate
  namespace: raygate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate-registry-cas
  namespace: openshift-config
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: raygate-registry-cas
subjects:
- kind: ServiceAccount
  name: raygate
  namespace: raygate-system
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
  namespace: raygate-system
spec:
  ports:
  - name: provider
    port: 8443
    protocol: TCP
    targetPort: 8443
  - name: webhook
    port: 9444
    protocol: TCP
    targetPort: 9443
  - name: metrics
    port: 8081
    protocol: TCP
    targetPort: 8080
  selector:
    app.kubernetes.io/name: raygate
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
  namespace: raygate-system
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: raygate
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        corp.test/owner: platform
      labels:
        app.kubernetes.io/name: raygate
        app.kubernetes.io/part-of: raygate
        team: platform
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: spot
                operator: DoesNotExist
      containers:
      - args:
        - serve
        - --installation=raygate-system
        - --config=/etc/raygate/config.yaml
        - --gatekeeper-namespace=policy
        - --listen=:8443
        - --webhook-listen=:9443
        - --ops-listen=:8080
        - --client-name=gatekeeper.policy.svc
        - --shutdown-delay=5s
        - --log-level=debug
        env:
        - name: GOMEMLIMIT
          valueFrom:
            resourceFieldRef:
              divisor: "1"
              resource: limits.memory
        - name: NO_PROXY
          value: .svc
        image: registry.test/raygate@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
        imagePullPolicy: Always
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: metrics
          timeoutSeconds: 5
        name: raygate
        ports:
        - containerPort: 8443
          name: provider
          protocol: TCP
        - containerPort: 9443
          name: webhook
          protocol: TCP
        - containerPort: 8080
          name: metrics
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /readyz
            port: metrics
          periodSeconds: 2
          timeoutSeconds: 3
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 200m
            memory: 256Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/raygate
          name: config
          readOnly: true
        - mountPath: /corp
          name: corp
      enableServiceLinks: false
      imagePullSecrets:
      - name: platform
      initContainers:
      - image: registry.test/plugins:1
        name: plugins
      nodeSelector:
        kubernetes.io/os: linux
        pool: system
      priorityClassName: system-cluster-critical
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: raygate
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: system
        operator: Exists
      topologySpreadConstraints:
      - maxSkew: 2
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
      volumes:
      - configMap:
          name: raygate-config
        name: config
      - emptyDir: {}
        name: corp
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: raygate
      namespace: raygate-system
      port: 9444
  failurePolicy: Ignore
  name: repair.raygate.io
  namespaceSelector:
    matchExpressions:
    - key: admission.gatekeeper.sh/ignore
      operator: DoesNotExist
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - policy
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - ray.io
    apiVersions:
    - v1
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - rayclusters
    - rayjobs
    - rayservices
    - raycronjobs
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 7
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycluster-head-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycluster-head-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycluster-head-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycluster-workers-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycluster-workers-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycluster-workers-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycluster-autoscaler
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycluster-collector
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-head-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-head-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-head-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-workers-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-workers-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-workers-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-autoscaler
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-collector
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-submitter-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-submitter-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-submitter-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-head-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-head-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-head-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-workers-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-workers-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-workers-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-autoscaler
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-collector
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-submitter-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-submitter-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-raycronjob-spec-submitter-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-head-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-head-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-head-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-workers-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-workers-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-workers-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-autoscaler
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-collector
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-submitter-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-submitter-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayjob-submitter-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayservice-head-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayservice-head-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayservice-head-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayservice-workers-containers
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayservice-workers-init
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayservice-workers-volumes
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayservice-autoscaler
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raygate-rayservice-collector
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
  name: raygate
  namespace: raygate-system
spec:
  dnsNames:
  - raygate.raygate-system.svc
  - raygate.corp.test
  issuerRef:
    group: cert-manager.io
    kind: ClusterIssuer
    name: corp
  secretName: raygate-cert-manager-tls
  usages:
  - digital signature
  - key encipherment
  - server auth
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: rayfinalizerrbac
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: rayimagepull
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: rayimagestreams
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: raypullsecrets
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  labels:
    app.kubernetes.io/part-of: raygate
  name: rayversions
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    release: prometheus
  name: raygate
  namespace: raygate-system
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    release: prometheus
  name: raygate
  namespace: raygate-system
spec:
  endpoints:
  - port: metrics
  selector:
    matchLabels:
      app.kubernetes.io/name: raygate
