# In HTTPMode there is no submitter, however broken its template.
apiVersion: v1
kind: Namespace
metadata: {name: submitter-template-unused}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: submitter-template-unused}
spec:
  entrypoint: python train.py
  submissionMode: HTTPMode
  submitterPodTemplate:
    spec:
      containers:
      - name: submit
        image: public.test/open/ray:2.52.0
        imagePullPolicy: Always
        envFrom: [{secretRef: {name: hub}}]
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: public.test/open/ray:2.52.0
            imagePullPolicy: Always
