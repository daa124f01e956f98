# A key's path is a prefix of the text, not of whole segments.
apiVersion: v1
kind: Namespace
metadata: {name: key-path-string-prefix}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-path-string-prefix}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test/te": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-path-string-prefix}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
