# A submitter template is pulled beside a selected cluster too.
apiVersion: v1
kind: Namespace
metadata: {name: selector-submitter-missing-tag}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: shared, namespace: selector-submitter-missing-tag}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: selector-submitter-missing-tag}
spec:
  entrypoint: 'python train.py'
  submitterPodTemplate:
    spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}], restartPolicy: Never}
  clusterSelector: {ray.io/cluster: shared}
