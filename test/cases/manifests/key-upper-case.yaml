# Hosts are matched with their case.
apiVersion: v1
kind: Namespace
metadata: {name: key-upper-case}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-upper-case}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"Private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-upper-case}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
