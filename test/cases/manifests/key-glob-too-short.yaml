# A glob does not span two labels.
apiVersion: v1
kind: Namespace
metadata: {name: key-glob-too-short}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-glob-too-short}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"*.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-glob-too-short}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: eu.corp.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
