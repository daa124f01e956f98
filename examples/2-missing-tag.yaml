# The tag has a typo. KubeRay would leave this job in Initializing and give no reason.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: missing-tag
  namespace: ml
spec:
  entrypoint: python train.py
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: private.test/team/ray:2.25.0
