# What follows /v1/ in a key is a repository path.
apiVersion: v1
kind: Namespace
metadata: {name: key-api-path-then-repository}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-api-path-then-repository}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"https://private.test/v1/team": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-api-path-then-repository}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
