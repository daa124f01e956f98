# The key docker.io matches a name with no host.
apiVersion: v1
kind: Namespace
metadata: {name: hub-key-docker-io}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: hub-key-docker-io}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"docker.io": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: hub-key-docker-io}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
