# The submitter's Job cannot create a pod without its account.
apiVersion: v1
kind: Namespace
metadata: {name: job-submitter-account-missing}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-submitter-account-missing}
spec:
  entrypoint: 'python train.py'
  submitterPodTemplate:
    spec:
      containers: [{name: ray, image: public.test/open/ray:2.52.0}]
      serviceAccountName: submitter
      restartPolicy: Never
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
