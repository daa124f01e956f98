apiVersion: constraints.gatekeeper.sh/v1beta1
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
---
apiVersion: constraints.gatekeeper.sh/v1beta1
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
---
apiVersion: constraints.gatekeeper.sh/v1beta1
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
---
apiVersion: constraints.gatekeeper.sh/v1beta1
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
---
apiVersion: constraints.gatekeeper.sh/v1beta1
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
---
apiVersion: constraints.gatekeeper.sh/v1beta1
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
---
apiVersion: constraints.gatekeeper.sh/v1beta1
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
---
apiVersion: constraints.gatekeeper.sh/v1beta1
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
    failClosed: false
    report: warnings
    severities:
      secret-missing: error
---
apiVersion: constraints.gatekeeper.sh/v1beta1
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
---
apiVersion: constraints.gatekeeper.sh/v1beta1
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
