# Paths have no globs.
apiVersion: v1
kind: Namespace
metadata: {name: key-path-glob}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-path-glob}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test/*": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-path-glob}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
