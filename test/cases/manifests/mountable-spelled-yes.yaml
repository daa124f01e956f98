# An annotation that is no Go boolean enforces nothing.
apiVersion: v1
kind: Namespace
metadata: {name: mountable-spelled-yes}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: mountable-spelled-yes}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: locked
  namespace: mountable-spelled-yes
  annotations: {kubernetes.io/enforce-mountable-secrets: 'yes'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: mountable-spelled-yes}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0}]
        imagePullSecrets: [{name: login}]
        serviceAccountName: locked
