# The default submitter takes the secrets of the default account.
apiVersion: v1
kind: Namespace
metadata: {name: job-default-account-secret}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: job-default-account-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: job-default-account-secret}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-default-account-secret}
spec:
  entrypoint: 'python train.py'
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}
