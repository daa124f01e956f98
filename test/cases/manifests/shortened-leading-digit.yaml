# An autoscaling head's account has its leading digit turned into r.
apiVersion: v1
kind: Namespace
metadata: {name: shortened-leading-digit}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shortened-leading-digit}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: '3d-team', namespace: shortened-leading-digit}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: rd-team, namespace: shortened-leading-digit}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: shortened-leading-digit}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], serviceAccountName: '3d-team'}
