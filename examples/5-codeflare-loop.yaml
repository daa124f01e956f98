# A cluster as CodeFlare's webhook leaves it, with a pull secret on the head. CodeFlare before 1.14
# deletes such a head pod and recreates it, forever.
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
        imagePullSecrets:
        - name: team-registry
        containers:
        - name: ray
          image: private.test/team/ray:2.52.0
        - name: oauth-proxy
          image: registry.redhat.io/team/tools:2.52.0
