# A submitter template's image is pulled as written.
apiVersion: v1
kind: Namespace
metadata: {name: job-submitter-missing-tag}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-submitter-missing-tag}
spec:
  entrypoint: 'python train.py'
  submitterPodTemplate:
    spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}], restartPolicy: Never}
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
