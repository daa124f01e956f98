# auth may lack its padding.
apiVersion: v1
kind: Namespace
metadata: {name: auth-unpadded}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: auth-unpadded}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"auth": "YWxpY2U6d29uZGVybGFuZA"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: auth-unpadded}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
