# An image at index.docker.io is one at docker.io.
apiVersion: v1
kind: Namespace
metadata: {name: hub-image-index-host}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: hub-image-index-host}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"docker.io": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: hub-image-index-host}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: index.docker.io/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
