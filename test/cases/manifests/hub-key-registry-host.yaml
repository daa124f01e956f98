# The key registry-1.docker.io does not match a name with no host.
apiVersion: v1
kind: Namespace
metadata: {name: hub-key-registry-host}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: hub-key-registry-host}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"registry-1.docker.io": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: hub-key-registry-host}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
