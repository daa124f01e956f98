# Each image finds its own secret in the list.
apiVersion: v1
kind: Namespace
metadata: {name: two-registries-two-secrets}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: two-registries-two-secrets}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: corp, namespace: two-registries-two-secrets}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"eu.corp.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: two-registries-two-secrets}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0}]
        imagePullSecrets: [{name: login}, {name: corp}]
        initContainers: [{name: logs, image: eu.corp.test/team/tools:2.52.0, restartPolicy: Always}]
