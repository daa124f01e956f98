apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: train
  namespace: ml
spec:
  headGroupSpec:
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.52.0
  workerGroupSpecs:
    - groupName: gpu
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.51.1-gpu
