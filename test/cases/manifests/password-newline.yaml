# echo without -n left a line break in the password.
apiVersion: v1
kind: Namespace
metadata: {name: password-newline}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: password-newline}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"auth": "YWxpY2U6d29uZGVybGFuZAo="}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: password-newline}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
