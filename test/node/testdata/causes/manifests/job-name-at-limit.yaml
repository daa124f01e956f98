# The name has 47 characters, which is the most.
apiVersion: v1
kind: Namespace
metadata: {name: job-name-at-limit}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: fine-tune-the-language-model-on-all-of-the-data, namespace: job-name-at-limit}
spec:
  entrypoint: python train.py
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: public.test/open/ray:2.52.0
            imagePullPolicy: Always
