# A submitter template's empty image is not filled in.
apiVersion: v1
kind: Namespace
metadata: {name: job-submitter-empty-image}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-submitter-empty-image}
spec:
  entrypoint: 'python train.py'
  submitterPodTemplate:
    spec: {containers: [{name: submit}], restartPolicy: Never}
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
