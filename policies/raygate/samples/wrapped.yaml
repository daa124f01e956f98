apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata:
  name: queued
  namespace: ml
spec:
  components:
    - template:
        apiVersion: ray.io/v1
        kind: RayCluster
        metadata:
          name: train
        spec:
          headGroupSpec:
            template:
              spec:
                containers:
                  - name: ray
                    image: rayproject/ray:2.52.O
