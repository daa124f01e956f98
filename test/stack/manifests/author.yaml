# Someone who may see Ray objects, Jobs, pods and events, and nothing else.
apiVersion: v1
kind: ServiceAccount
metadata: {name: author, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: author}
rules:
  - {apiGroups: [ray.io], resources: ["*"], verbs: [get, list]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods, events], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: author}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: author}
subjects: [{kind: ServiceAccount, name: author, namespace: default}]
