# A right for the cluster's name is enough.
apiVersion: v1
kind: Namespace
metadata: {name: finalizer-named}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: finalizers, namespace: finalizer-named}
rules: [{apiGroups: [ray.io], resources: [rayclusters/finalizers], verbs: [update], resourceNames: [train]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: finalizers, namespace: finalizer-named}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finalizers}
subjects: [{kind: ServiceAccount, name: kuberay-operator, namespace: ray-system}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: finalizer-named}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
