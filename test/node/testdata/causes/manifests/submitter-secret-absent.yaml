# The cluster starts, and the submitter waits for a Secret.
apiVersion: v1
kind: Namespace
metadata: {name: submitter-secret-absent}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: submitter-secret-absent}
spec:
  entrypoint: python train.py
  submitterPodTemplate:
    spec:
      containers:
      - name: submit
        image: public.test/open/ray:2.52.0
        imagePullPolicy: Always
        envFrom: [{secretRef: {name: hub}}]
      restartPolicy: Never
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: public.test/open/ray:2.52.0
            imagePullPolicy: Always
