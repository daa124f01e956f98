# A secret that the account lists may be named.
apiVersion: v1
kind: Namespace
metadata: {name: mountable-listed}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: mountable-listed}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: locked, namespace: mountable-listed, annotations: {kubernetes.io/enforce-mountable-secrets: 'true'}}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: mountable-listed}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0}]
        imagePullSecrets: [{name: login}]
        serviceAccountName: locked
