# KubeRay drops the zero as it creates the job's cluster, which then gets the default of 1.
apiVersion: v1
kind: Namespace
metadata: {name: job-zero-hosts}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-zero-hosts}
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
    workerGroupSpecs:
    - groupName: workers
      replicas: 1
      numOfHosts: 0
      template:
        spec:
          containers:
          - name: ray
            image: public.test/open/ray:2.52.0
            imagePullPolicy: Always
