# The docker login key is used only if no other key matched.
apiVersion: v1
kind: Namespace
metadata: {name: hub-stale-key-hides-login}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: hub-stale-key-hides-login}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"docker.io": {"username": "alice", "password": "expired"}, "https://index.docker.io/v1/": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: hub-stale-key-hides-login}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
