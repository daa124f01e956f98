# The registry turns the password down.
apiVersion: v1
kind: Namespace
metadata: {name: wrong-password}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: wrong-password}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "expired"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: wrong-password}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
