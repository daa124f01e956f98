# patch does not stand in for update.
apiVersion: v1
kind: Namespace
metadata: {name: finalizer-patch-only}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: finalizers, namespace: finalizer-patch-only}
rules: [{apiGroups: [ray.io], resources: [rayclusters/finalizers], verbs: [patch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: finalizers, namespace: finalizer-patch-only}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finalizers}
subjects: [{kind: ServiceAccount, name: kuberay-operator, namespace: ray-system}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: finalizer-patch-only}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
