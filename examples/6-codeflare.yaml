# The same without that secret. CodeFlare adds a sidecar that only nodes can pull, and a head
# account that does not exist yet. Neither is a fault. Admitted.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: raytest
  namespace: ml
  annotations:
    ray.openshift.ai/version: 1.12.0
spec:
  headGroupSpec:
    template:
      spec:
        serviceAccountName: raytest-oauth-proxy-2dc97135
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
        - name: oauth-proxy
          image: registry.redhat.io/team/tools:2.52.0
