# The sidecar submitter shares the head's secrets.
apiVersion: v1
kind: Namespace
metadata: {name: job-sidecar-mode}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: job-sidecar-mode}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-sidecar-mode}
spec:
  entrypoint: 'python train.py'
  submissionMode: SidecarMode
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
