# Both pods get team-registry from their account, so both can pull. Admitted.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: good
  namespace: ml
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: private.test/team/ray:2.52.0
  workerGroupSpecs:
  - groupName: workers
    replicas: 2
    template:
      spec:
        containers:
        - name: ray
          image: private.test/team/ray:2.52.0
