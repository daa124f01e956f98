# The LimitRange's maximum is below the default submitter's limit.
apiVersion: v1
kind: Namespace
metadata: {name: maximum-below-submitter}
---
apiVersion: v1
kind: LimitRange
metadata: {name: team, namespace: maximum-below-submitter}
spec:
  limits: [{type: Container, max: {cpu: 600m}, defaultRequest: {cpu: 10m}}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: maximum-below-submitter}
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
