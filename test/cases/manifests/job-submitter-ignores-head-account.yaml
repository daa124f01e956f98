# The default submitter runs as the default account, not the head's.
apiVersion: v1
kind: Namespace
metadata: {name: job-submitter-ignores-head-account}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: job-submitter-ignores-head-account}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: trainer, namespace: job-submitter-ignores-head-account}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-submitter-ignores-head-account}
spec:
  entrypoint: 'python train.py'
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], serviceAccountName: trainer}
