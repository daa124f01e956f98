# The schedule has four fields.
apiVersion: v1
kind: Namespace
metadata: {name: schedule-invalid}
---
apiVersion: ray.io/v1
kind: RayCronJob
metadata: {name: train, namespace: schedule-invalid}
spec:
  schedule: "0 3 * *"
  jobTemplate:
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
