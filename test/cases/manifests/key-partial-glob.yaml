# A glob may be part of a label, and in any label.
apiVersion: v1
kind: Namespace
metadata: {name: key-partial-glob}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-partial-glob}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"priv*.*": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-partial-glob}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
