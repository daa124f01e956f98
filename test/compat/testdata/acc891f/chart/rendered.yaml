# Source: raygate/templates/networkpolicy.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: raygate
  namespace: "raygate-system"
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    app.kubernetes.io/version: "0.1.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: raygate
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8443, protocol: TCP}]
      from:
        - ipBlock:
            cidr: 10.0.0.0/16
    # No selector matches the API server on every platform; the token authenticates it.
    - ports: [{port: 9443, protocol: TCP}]
      from: [{"ipBlock":{"cidr":"10.1.0.0/16"}}]
    - ports: [{port: 8080, protocol: TCP}]
      from: [{"ipBlock":{"cidr":"10.2.0.0/16"}}]
  egress:
    - ports:
      - port: 443
---
# Source: raygate/templates/deployment.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: raygate
  namespace: "raygate-system"
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 50%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: raygate
---
# Source: raygate/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: raygate
  namespace: "raygate-system"
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    app.kubernetes.io/version: "0.1.0"
  annotations:
    corp.test/role: raygate
---
# Source: raygate/templates/config.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: raygate-config
  namespace: "raygate-system"
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    app.kubernetes.io/version: "0.1.0"
data:
  config.yaml: |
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
---
# Source: raygate/templates/installation.yaml
# What raygate itself creates, since Gatekeeper refuses a Provider until there is a CA,
# and a constraint until it has read the template. A change needs no restart.
apiVersion: v1
kind: ConfigMap
metadata:
  name: raygate-installation
  namespace: "raygate-system"
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    app.kubernetes.io/version: "0.1.0"
data:
  installation.yaml: |
    version: 1
    owner: raygate
    provider:
      url: "https://raygate.corp.test:8443"
      timeoutSeconds: 3
      pin: true
    certificate:
      secret: "raygate-cert-manager-tls"
      issue: false
      dnsNames: ["raygate.raygate-system.svc","raygate.corp.test"]
    gatekeeper:
      namespace: "policy"
      webhookConfiguration: "policy-webhook"
      mtls: true
      ca: "PEM"
    webhook:
      configuration: raygate
      tokenSecret: raygate-webhook-token
    constraints:
      kinds: ["RayFinalizerRBAC","RayImagePull","RayImageStreams","RayPullSecrets","RayVersions"]
      items:
        - apiVersion: constraints.gatekeeper.sh/v1beta1
          kind: RayFinalizerRBAC
          metadata:
            labels:
              app.kubernetes.io/part-of: raygate
            name: ray-finalizer-rbac
          spec:
            enforcementAction: dryrun
            match:
              excludedNamespaces:
              - sandbox
              kinds:
              - apiGroups:
                - ray.io
                kinds:
                - RayCluster
                - RayJob
                - RayService
                - RayCronJob
              labelSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaceSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaces:
              - ml
              - research
            parameters:
              failClosed: true
              report: errors
              severities:
                finalizer-forbidden: ignore
        - apiVersion: constraints.gatekeeper.sh/v1beta1
          kind: RayFinalizerRBAC
          metadata:
            labels:
              app.kubernetes.io/part-of: raygate
            name: ray-finalizer-rbac-warnings
          spec:
            enforcementAction: warn
            match:
              excludedNamespaces:
              - sandbox
              kinds:
              - apiGroups:
                - ray.io
                kinds:
                - RayCluster
                - RayJob
                - RayService
                - RayCronJob
              labelSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaceSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaces:
              - ml
              - research
            parameters:
              failClosed: true
              report: warnings
              severities:
                finalizer-forbidden: ignore
        - apiVersion: constraints.gatekeeper.sh/v1beta1
          kind: RayImagePull
          metadata:
            labels:
              app.kubernetes.io/part-of: raygate
            name: ray-image-pull
          spec:
            enforcementAction: deny
            match:
              excludedNamespaces:
              - sandbox
              kinds:
              - apiGroups:
                - ray.io
                kinds:
                - RayCluster
                - RayJob
                - RayService
                - RayCronJob
              labelSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaceSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaces:
              - ml
              - research
            parameters:
              exemptImages:
              - public.test/open/ray:2.51.*
              failClosed: true
              pinDigests: true
              qualifyShortNames: true
              repair: always
              report: errors
              severities:
                platform-mismatch: warning
        - apiVersion: constraints.gatekeeper.sh/v1beta1
          kind: RayImagePull
          metadata:
            labels:
              app.kubernetes.io/part-of: raygate
            name: ray-image-pull-warnings
          spec:
            enforcementAction: warn
            match:
              excludedNamespaces:
              - sandbox
              kinds:
              - apiGroups:
                - ray.io
                kinds:
                - RayCluster
                - RayJob
                - RayService
                - RayCronJob
              labelSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaceSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaces:
              - ml
              - research
            parameters:
              exemptImages:
              - public.test/open/ray:2.51.*
              failClosed: true
              pinDigests: true
              qualifyShortNames: true
              repair: always
              report: warnings
              severities:
                platform-mismatch: warning
        - apiVersion: constraints.gatekeeper.sh/v1beta1
          kind: RayImageStreams
          metadata:
            labels:
              app.kubernetes.io/part-of: raygate
            name: ray-image-streams
          spec:
            enforcementAction: warn
            match:
              excludedNamespaces:
              - sandbox
              kinds:
              - apiGroups:
                - ray.io
                kinds:
                - RayCluster
                - RayJob
                - RayService
                - RayCronJob
              labelSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaceSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaces:
              - ml
              - research
            parameters:
              exemptImages:
              - public.test/open/ray:2.51.*
              failClosed: true
              repair: never
              report: errors
              severities:
                imagestream-unresolved: warning
        - apiVersion: constraints.gatekeeper.sh/v1beta1
          kind: RayImageStreams
          metadata:
            labels:
              app.kubernetes.io/part-of: raygate
            name: ray-image-streams-warnings
          spec:
            enforcementAction: warn
            match:
              excludedNamespaces:
              - sandbox
              kinds:
              - apiGroups:
                - ray.io
                kinds:
                - RayCluster
                - RayJob
                - RayService
                - RayCronJob
              labelSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaceSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaces:
              - ml
              - research
            parameters:
              exemptImages:
              - public.test/open/ray:2.51.*
              failClosed: true
              repair: always
              report: warnings
              severities:
                imagestream-unresolved: warning
        - apiVersion: constraints.gatekeeper.sh/v1beta1
          kind: RayPullSecrets
          metadata:
            labels:
              app.kubernetes.io/part-of: raygate
            name: ray-pull-secrets
          spec:
            enforcementAction: warn
            match:
              excludedNamespaces:
              - sandbox
              kinds:
              - apiGroups:
                - ray.io
                kinds:
                - RayCluster
                - RayJob
                - RayService
                - RayCronJob
              labelSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaceSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaces:
              - ml
              - research
            parameters:
              failClosed: false
              report: errors
              severities:
                secret-missing: error
        - apiVersion: constraints.gatekeeper.sh/v1beta1
          kind: RayPullSecrets
          metadata:
            labels:
              app.kubernetes.io/part-of: raygate
            name: ray-pull-secrets-warnings
          spec:
            enforcementAction: warn
            match:
              excludedNamespaces:
              - sandbox
              kinds:
              - apiGroups:
                - ray.io
                kinds:
                - RayCluster
                - RayJob
                - RayService
                - RayCronJob
              labelSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaceSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaces:
              - ml
              - research
            parameters:
              failClosed: true
              report: warnings
              severities:
                secret-missing: error
        - apiVersion: constraints.gatekeeper.sh/v1beta1
          kind: RayVersions
          metadata:
            labels:
              app.kubernetes.io/part-of: raygate
            name: ray-versions
          spec:
            enforcementAction: warn
            match:
              excludedNamespaces:
              - sandbox
              kinds:
              - apiGroups:
                - ray.io
                kinds:
                - RayCluster
                - RayJob
                - RayService
                - RayCronJob
              labelSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaceSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaces:
              - ml
              - research
            parameters:
              exemptImages:
              - public.test/open/ray:2.51.*
              report: errors
              severities:
                version-skew: error
        - apiVersion: constraints.gatekeeper.sh/v1beta1
          kind: RayVersions
          metadata:
            labels:
              app.kubernetes.io/part-of: raygate
            name: ray-versions-warnings
          spec:
            enforcementAction: warn
            match:
              excludedNamespaces:
              - sandbox
              kinds:
              - apiGroups:
                - ray.io
                kinds:
                - RayCluster
                - RayJob
                - RayService
                - RayCronJob
              labelSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaceSelector:
                matchExpressions:
                - key: unchecked
                  operator: DoesNotExist
              namespaces:
              - ml
            parameters:
              exemptImages:
              - public.test/open/ray:2.51.*
              report: warnings
              severities:
                version-skew: error
---
# Source: raygate/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: raygate
  namespace: "raygate-system"
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    app.kubernetes.io/version: "0.1.0"
spec:
  selector:
    app.kubernetes.io/name: raygate
  ports:
    - {name: provider, port: 8443, targetPort: 8443, protocol: TCP}
    - {name: webhook, port: 9444, targetPort: 9443, protocol: TCP}
    - {name: metrics, port: 8081, targetPort: 8080, protocol: TCP}
---
# Source: raygate/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: raygate
  namespace: "raygate-system"
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: raygate
  template:
    metadata:
      labels:
        app.kubernetes.io/name: raygate
        app.kubernetes.io/part-of: raygate
        app.kubernetes.io/version: 0.1.0
        team: platform
      annotations:
        corp.test/owner: platform
        raygate.io/config-digest: 78203f06176d41f020562eeb0cf37c2713aac33228fe8fb9d964d66c54aa086a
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
          image: "registry.test/raygate@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
          imagePullPolicy: Always
          args:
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
                resourceFieldRef: {resource: limits.memory, divisor: "1"}
            - name: NO_PROXY
              value: .svc
          ports:
            - {name: provider, containerPort: 8443, protocol: TCP}
            - {name: webhook, containerPort: 9443, protocol: TCP}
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
            limits:
              memory: 1Gi
            requests:
              cpu: 200m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/raygate, readOnly: true}
            - mountPath: /corp
              name: corp
      volumes:
        - name: config
          configMap: {name: raygate-config}
        - emptyDir: {}
          name: corp
      topologySpreadConstraints:
        - maxSkew: 2
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: spot
                operator: DoesNotExist
      imagePullSecrets:
      - name: platform
      initContainers:
      - image: registry.test/plugins:1
        name: plugins
      nodeSelector:
        kubernetes.io/os: linux
        pool: system
      priorityClassName: system-cluster-critical
      tolerations:
      - key: system
        operator: Exists
---
# Source: raygate/templates/webhook.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: raygate
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    app.kubernetes.io/version: "0.1.0"
webhooks:
  - name: repair.raygate.io
    admissionReviewVersions: [v1]
    # raygate adds the caBundle, and the path, which holds the token.
    clientConfig:
      service:
        name: raygate
        namespace: "raygate-system"
        port: 9444
    failurePolicy: Ignore
    sideEffects: None
    reinvocationPolicy: IfNeeded
    timeoutSeconds: 7
    # Gatekeeper judges nothing in these namespaces, so there is nothing to repair.
    namespaceSelector:
      matchExpressions:
        - {key: admission.gatekeeper.sh/ignore, operator: DoesNotExist}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["policy"]}
    # No matchConditions, not even for scaling: a webhook that was skipped is not called again after a later one changes the pods.
    rules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        resources: [rayclusters, rayjobs, rayservices, raycronjobs]
        operations: [CREATE, UPDATE]
        scope: Namespaced
---
# Source: raygate/templates/certificates.yaml
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: raygate
  namespace: "raygate-system"
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    app.kubernetes.io/version: "0.1.0"
spec:
  secretName: raygate-cert-manager-tls
  dnsNames: ["raygate.raygate-system.svc","raygate.corp.test"]
  usages: [digital signature, key encipherment, server auth]
  issuerRef: {"group":"cert-manager.io","kind":"ClusterIssuer","name":"corp"}
---
# Source: raygate/templates/monitoring.yaml
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    app.kubernetes.io/name: raygate
    app.kubernetes.io/part-of: raygate
    app.kubernetes.io/version: 0.1.0
    release: prometheus
  name: raygate
  namespace: raygate-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: raygate
  endpoints:
    - port: metrics
