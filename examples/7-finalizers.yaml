# Nothing is wrong with this service. It cannot start if the operator's role lacks `update` on
# rayclusters/finalizers, and only the operator's log would say so.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: finalizers
  namespace: ml
spec:
  rayClusterConfig:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: private.test/team/ray:2.52.0
