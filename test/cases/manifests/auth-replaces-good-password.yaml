# A stale auth wins over a good password.
apiVersion: v1
kind: Namespace
metadata: {name: auth-replaces-good-password}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: auth-replaces-good-password}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland", "auth": "YWxpY2U6ZXhwaXJlZA=="}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: auth-replaces-good-password}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
