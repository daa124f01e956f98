# In SidecarMode the head still needs a secret.
apiVersion: v1
kind: Namespace
metadata: {name: job-sidecar-mode-no-secret}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-sidecar-mode-no-secret}
spec:
  entrypoint: 'python train.py'
  submissionMode: SidecarMode
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}
