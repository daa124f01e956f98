# A job that selects a cluster needs no right for new ones.
apiVersion: v1
kind: Namespace
metadata: {name: finalizer-selector-needs-no-child}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: finalizers, namespace: finalizer-selector-needs-no-child}
rules:
- {apiGroups: [ray.io], resources: [rayjobs/finalizers], verbs: [update]}
- {apiGroups: [ray.io], resources: [rayclusters/finalizers], verbs: [update], resourceNames: [shared]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: finalizers, namespace: finalizer-selector-needs-no-child}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finalizers}
subjects: [{kind: ServiceAccount, name: kuberay-operator, namespace: ray-system}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: shared, namespace: finalizer-selector-needs-no-child}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: finalizer-selector-needs-no-child}
spec: {entrypoint: 'python train.py', clusterSelector: {ray.io/cluster: shared}}
