# */finalizers, granted to a group that the operator's account is in.
apiVersion: v1
kind: Namespace
metadata: {name: finalizer-wildcard-by-group}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: finalizers, namespace: finalizer-wildcard-by-group}
rules: [{apiGroups: [ray.io], resources: ['*/finalizers'], verbs: [update]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: finalizers, namespace: finalizer-wildcard-by-group}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finalizers}
subjects: [{kind: Group, apiGroup: rbac.authorization.k8s.io, name: system:serviceaccounts:ray-system}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: finalizer-wildcard-by-group}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
