# The key registry-1.docker.io matches an image written with that host.
apiVersion: v1
kind: Namespace
metadata: {name: hub-image-registry-host}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: hub-image-registry-host}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"registry-1.docker.io": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: hub-image-registry-host}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: registry-1.docker.io/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
