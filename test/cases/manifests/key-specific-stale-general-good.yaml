# After the more specific key is refused, the next is tried.
apiVersion: v1
kind: Namespace
metadata: {name: key-specific-stale-general-good}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-specific-stale-general-good}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"private.test/team": {"username": "alice", "password": "expired"}, "private.test": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-specific-stale-general-good}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
