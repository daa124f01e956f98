# auth wins over a stale password.
apiVersion: v1
kind: Namespace
metadata: {name: auth-replaces-stale-password}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: auth-replaces-stale-password}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "expired", "auth": "YWxpY2U6d29uZGVybGFuZA=="}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: auth-replaces-stale-password}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
