# The head lists a secret for its sidecar, and so loses its account's secret for Ray's image.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: hidden-secret
  namespace: ml
spec:
  headGroupSpec:
    template:
      spec:
        imagePullSecrets:
        - name: hub-login
        containers:
        - name: ray
          image: private.test/team/ray:2.52.0
        - name: tools
          image: hub.test/team/tools:2.52.0
