# Even an entry with an empty name stops the account's secrets.
apiVersion: v1
kind: Namespace
metadata: {name: empty-name-hides-account}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: empty-name-hides-account}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: empty-name-hides-account}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: empty-name-hides-account}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: ''}]}
