# Naming KubeRay in managedBy changes nothing.
apiVersion: v1
kind: Namespace
metadata: {name: managed-by-kuberay}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: managed-by-kuberay}
spec:
  managedBy: ray.io/kuberay-operator
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
