# A glob stands for one label of the host.
apiVersion: v1
kind: Namespace
metadata: {name: key-host-glob}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-host-glob}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"*.corp.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-host-glob}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: eu.corp.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
