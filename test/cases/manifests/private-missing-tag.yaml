# With a login that works, a missing tag is told from a refusal.
apiVersion: v1
kind: Namespace
metadata: {name: private-missing-tag}
---
apiVersion: v1
kind: Secret
metadata: {name: old, namespace: private-missing-tag}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "expired"}}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: private-missing-tag}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: private-missing-tag}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:9.9.9}]
        imagePullSecrets: [{name: old}, {name: login}]
