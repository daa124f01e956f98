# The account is named after the child cluster, so one with the job's name is not used.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-job-named-account}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: autoscaler-job-named-account}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: train, namespace: autoscaler-job-named-account}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: autoscaler-job-named-account}
spec:
  entrypoint: 'python train.py'
  submissionMode: HTTPMode
  rayClusterSpec:
    enableInTreeAutoscaling: true
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}
