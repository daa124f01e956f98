# The account allows only the pull secrets that it lists.
apiVersion: v1
kind: Namespace
metadata: {name: mountable-unlisted}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: mountable-unlisted}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: locked, namespace: mountable-unlisted, annotations: {kubernetes.io/enforce-mountable-secrets: 'true'}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: mountable-unlisted}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: public.test/open/ray:2.52.0}]
        imagePullSecrets: [{name: login}]
        serviceAccountName: locked
