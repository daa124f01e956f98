package clustertest

// OperatorDeployment is labelled as the KubeRay operator, and runs as account "op".
func OperatorDeployment(namespace, container string) string {
	return Deployment(namespace+"/op", "app.kubernetes.io/component: kuberay-operator", "op", container)
}

// OperatorRules are the rights that show an account to be the operator's.
func OperatorRules() string {
	return Rule("watch", "ray.io", "rayclusters") + Rule("create", "", "pods")
}

// FinalizerRule grants the finalizers of the named RayClusters, or of all.
func FinalizerRule(names ...string) string {
	return Rule("update", "ray.io", "rayclusters/finalizers", names...)
}

// KubeRay is an operator for all namespaces, with OperatorRules and the given rules.
func KubeRay(namespace, rules string) string {
	return OperatorDeployment(namespace, "") + Grant("", namespace+"/op", OperatorRules()+rules)
}
