# A missing secret in the account's list does not hide the next.
apiVersion: v1
kind: Namespace
metadata: {name: account-dangling-then-good}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: account-dangling-then-good}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: account-dangling-then-good}
imagePullSecrets: [{name: gone}, {name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: account-dangling-then-good}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}
