# A key for another path does not match.
apiVersion: v1
kind: Namespace
metadata: {name: key-other-path}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-other-path}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test/other": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-other-path}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
