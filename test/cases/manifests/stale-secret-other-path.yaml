# A stale key that does not match leaves the pull anonymous.
apiVersion: v1
kind: Namespace
metadata: {name: stale-secret-other-path}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: stale-secret-other-path}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"hub.test/team": {"username": "alice", "password": "expired"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: stale-secret-other-path}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: hub.test/open/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
