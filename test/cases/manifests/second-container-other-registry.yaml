# A secret for the first image does not cover the second.
apiVersion: v1
kind: Namespace
metadata: {name: second-container-other-registry}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: second-container-other-registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: second-container-other-registry}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - {name: ray, image: private.test/team/ray:2.52.0}
        - {name: logs, image: eu.corp.test/team/tools:2.52.0}
        imagePullSecrets: [{name: login}]
