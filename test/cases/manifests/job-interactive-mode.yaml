# InteractiveMode has no default submitter to be refused.
apiVersion: v1
kind: Namespace
metadata: {name: job-interactive-mode}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: job-interactive-mode}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-interactive-mode}
spec:
  submissionMode: InteractiveMode
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
