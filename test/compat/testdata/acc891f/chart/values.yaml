image: {repository: registry.test/raygate, tag: v1, digest: "sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", pullPolicy: Always}
imagePullSecrets: [{name: platform}]
mode: warn
failClosed: true
repair: always
pinDigests: true
qualifyShortNames: true
exemptImages: ["public.test/open/ray:2.51.*"]
severities: {platform-mismatch: warning, secret-missing: error, imagestream-unresolved: warning, finalizer-forbidden: ignore, version-skew: error}
match:
  namespaces: [ml, research]
  excludedNamespaces: [sandbox]
  namespaceSelector: {matchExpressions: [{key: unchecked, operator: DoesNotExist}]}
  labelSelector: {matchExpressions: [{key: unchecked, operator: DoesNotExist}]}
constraints:
  create: true
  overrides:
    ray-image-pull: {enforcementAction: deny}
    ray-pull-secrets: {parameters: {failClosed: false}}
    ray-pull-secrets-warnings: {parameters: {failClosed: false}}
    ray-image-streams: {parameters: {repair: never}}
    ray-finalizer-rbac: {enforcementAction: dryrun}
    ray-versions-warnings: {match: {namespaces: [ml]}}
webhook: {enabled: true, timeoutSeconds: 7}
mutators: {enabled: true, streamNamespaces: [ml]}
secrets: {namespaces: [ml, research]}
config:
  version: 1
  platform: openshift
  deadline: 2s
  operator: {accounts: [{namespace: ray-system, name: kuberay-operator}], finalizerEnforcement: enabled}
  registries: [{host: private.test, nodeAuthenticated: true, plainHTTP: true, ca: PEM, caFile: /corp/ca.crt, mirrors: [mirror.test]}]
  login: {credentialProviderConfig: /corp/providers.yaml, credentialProviderBinDir: /corp/bin, docker: true}
  network: {allowedHosts: [private.test, mirror.test], proxyResolves: true}
gatekeeper: {namespace: policy, webhookConfiguration: policy-webhook}
mtls: {enabled: true, clientName: gatekeeper.policy.svc, clientCA: PEM}
certificates: {source: cert-manager, existingSecret: corp-tls, issuerRef: {group: cert-manager.io, kind: ClusterIssuer, name: corp}}
provider: {url: "https://raygate.corp.test:8443", timeoutSeconds: 3}
service: {providerPort: 8443, webhookPort: 9444, metricsPort: 8081}
networkPolicy:
  enabled: true
  providerFrom: [{ipBlock: {cidr: 10.0.0.0/16}}]
  webhookFrom: [{ipBlock: {cidr: 10.1.0.0/16}}]
  metricsFrom: [{ipBlock: {cidr: 10.2.0.0/16}}]
  egress: [{ports: [{port: 443}]}]
monitoring: {serviceMonitor: true, prometheusRule: true, labels: {release: prometheus}}
replicas: 3
podDisruptionBudget: {enabled: true, maxUnavailable: 50%}
resources: {requests: {cpu: 200m, memory: 256Mi}, limits: {memory: 1Gi}}
logLevel: debug
serviceAccount: {annotations: {corp.test/role: raygate}}
podAnnotations: {corp.test/owner: platform}
podLabels: {team: platform}
priorityClassName: system-cluster-critical
nodeSelector: {pool: system}
tolerations: [{key: system, operator: Exists}]
affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: spot, operator: DoesNotExist}]}]}}}
topologySpreadConstraints: [{maxSkew: 2, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}]
env: [{name: NO_PROXY, value: .svc}]
volumes: [{name: corp, emptyDir: {}}]
volumeMounts: [{name: corp, mountPath: /corp}]
initContainers: [{name: plugins, image: "registry.test/plugins:1"}]
