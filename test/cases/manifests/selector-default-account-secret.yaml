# The default account lets the submitter pull the live head's image.
apiVersion: v1
kind: Namespace
metadata: {name: selector-default-account-secret}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: selector-default-account-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: selector-default-account-secret}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: shared, namespace: selector-default-account-secret}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: selector-default-account-secret}
spec: {entrypoint: 'python train.py', clusterSelector: {ray.io/cluster: shared}}
