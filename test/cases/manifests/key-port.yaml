# A key with the port matches an image with it.
apiVersion: v1
kind: Namespace
metadata: {name: key-port}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-port}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"ported.test:5000": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-port}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: ported.test:5000/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
