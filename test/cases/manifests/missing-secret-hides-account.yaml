# A secret that does not exist still stops the account's.
apiVersion: v1
kind: Namespace
metadata: {name: missing-secret-hides-account}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: missing-secret-hides-account}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: missing-secret-hides-account}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: missing-secret-hides-account}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: gone}]}
