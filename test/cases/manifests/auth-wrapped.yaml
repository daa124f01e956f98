# Line breaks in the base64 of auth are skipped.
apiVersion: v1
kind: Namespace
metadata: {name: auth-wrapped}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: auth-wrapped}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"auth": "YWxpY2U6\nd29uZGVybGFuZA==\n"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: auth-wrapped}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
