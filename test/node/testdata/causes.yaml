# For each file in causes/ that fails: the finding at admission, that of `check --live` if it differs, and
# what `raygate why` says afterwards. A file with no entry starts, and gets no finding anywhere.
auth-secret-absent:
  admission: warning reference-missing spec.authOptions.secretName
  code: container-misconfigured
  field: spec.headGroupSpec.template.spec.containers[0].env
  says: 'secret "dashboard" not found'
autoscaler-secret-absent:
  admission: warning reference-missing spec.autoscalerOptions.env[0]
  code: container-misconfigured
  field: spec.headGroupSpec.template.spec
  says: 'secret "hub" not found'
baseline-host-path:
  admission: error pod-refused spec.headGroupSpec.template.spec.securityContext
  code: pod-refused
  field: spec.headGroupSpec.template.spec.securityContext
  says: 'hostPath'
claim-absent:
  admission: warning reference-missing spec.rayClusterConfig.headGroupSpec.template.spec.volumes[0]
  code: pod-unschedulable
  field: spec.rayClusterConfig.headGroupSpec.template.spec.volumes[0]
  says: 'persistentvolumeclaim "models" not found'
claim-not-mounted:
  admission: warning reference-missing spec.headGroupSpec.template.spec.volumes[0]
  code: pod-unschedulable
  field: spec.headGroupSpec.template.spec.volumes[0]
  says: '"models" not found'
command-absent:
  code: container-misconfigured
  field: spec.headGroupSpec.template.spec.containers[1].image
  says: 'no such file'
default-limit-below-request:
  admission: error pod-refused spec.workerGroupSpecs[0].template.spec.containers[0].resources.requests
  code: pod-refused
  field: spec.workerGroupSpecs[0].template.spec.containers[0].resources.requests
  says: 'cpu limit of 50m'
env-from-absent:
  admission: warning reference-missing spec.workerGroupSpecs[0].template.spec.containers[0].envFrom[0]
  code: container-misconfigured
  field: spec.workerGroupSpecs[0].template.spec.containers[0].envFrom[0]
  says: 'configmap "settings" not found'
env-key-absent:
  admission: warning reference-missing spec.headGroupSpec.template.spec.containers[0].env[0]
  code: container-misconfigured
  field: spec.headGroupSpec.template.spec.containers[0].env[0]
  says: 'find key hf_token'
env-key-binary:
  admission: warning reference-missing spec.headGroupSpec.template.spec.containers[0].env[0]
  code: container-misconfigured
  field: spec.headGroupSpec.template.spec.containers[0].env[0]
  says: 'find key weights'
env-secret-absent:
  admission: warning reference-missing spec.headGroupSpec.template.spec.containers[0].env[0]
  code: container-misconfigured
  field: spec.headGroupSpec.template.spec.containers[0].env[0]
  says: 'secret "train" not found'
gpu-request-only:
  admission: error pod-refused spec.workerGroupSpecs[0].template.spec.containers[0].resources.limits
  code: pod-refused
  field: spec.workerGroupSpecs[0].template.spec.containers[0].resources.limits
  says: 'Limit must be set'
group-name-underscore:
  admission: error pod-refused spec.workerGroupSpecs[0].groupName
  code: pod-refused
  field: spec.workerGroupSpecs[0].groupName
  says: 'generateName'
group-zero-hosts:
  admission: warning group-without-hosts spec.workerGroupSpecs[0].numOfHosts
  code: group-without-hosts
  field: spec.workerGroupSpecs[0].numOfHosts
  says: 'workers'
head-ends:
  code: head-recreated
  field: spec.headGroupSpec.template.spec
  says: 'exit code 3'
job-name-too-long:
  admission: warning spec-rejected metadata.name
  code: spec-rejected
  field: metadata.name
  says: '47 characters'
label-invalid:
  admission: error pod-refused spec.headGroupSpec.template.metadata
  code: pod-refused
  field: spec.headGroupSpec.template.metadata
  says: 'metadata.labels'
maximum-below-submitter:
  admission: error pod-refused spec.submitterPodTemplate
  code: pod-refused
  field: spec.submitterPodTemplate
  says: 'maximum cpu'
minimum-above-wait-container:
  admission: error pod-refused spec.workerGroupSpecs[0].template.spec
  code: pod-refused
  field: spec.workerGroupSpecs[0].template.spec.containers[0].resources
  says: 'minimum memory'
mount-without-volume:
  admission: error pod-refused spec.headGroupSpec.template.spec.containers[0].volumeMounts[0].name
  code: pod-refused
  field: spec.headGroupSpec.template.spec.containers[0].volumeMounts[0].name
  says: 'Not found: "models"'
no-node-has-label:
  code: pod-unschedulable
  field: spec.headGroupSpec.template.spec.nodeSelector
  says: 'affinity/selector'
non-root-image-root:
  admission: warning image-runs-as-root spec.headGroupSpec.template.spec.containers[0].securityContext
  code: image-runs-as-root
  field: spec.headGroupSpec.template.spec.containers[0].securityContext
  says: 'shows CreateContainerConfigError'
non-root-image-user-name:
  admission: warning image-runs-as-root spec.headGroupSpec.template.spec.containers[0].securityContext
  code: image-runs-as-root
  field: spec.headGroupSpec.template.spec.containers[0].securityContext
  says: 'shows CreateContainerConfigError'
non-root-user-zero:
  admission: warning image-runs-as-root spec.headGroupSpec.template.spec.containers[0].securityContext
  code: image-runs-as-root
  field: spec.headGroupSpec.template.spec.containers[0].securityContext
  says: 'shows CreateContainerConfigError'
operator-cannot-list-roles:
  admission: warning autoscaler-forbidden spec.enableInTreeAutoscaling
  says: 'only the KubeRay operator''s log can tell'
own-wait-container:
  admission: error pod-refused spec.workerGroupSpecs[0].template.spec
  code: pod-refused
  field: spec.workerGroupSpecs[0].template.spec
  says: 'Duplicate'
priority-class-absent:
  admission: warning pod-refused spec.headGroupSpec.template.spec.priorityClassName
  code: pod-refused
  field: spec.headGroupSpec.template.spec.priorityClassName
  says: 'no PriorityClass'
projected-secret-absent:
  admission: warning reference-missing spec.headGroupSpec.template.spec.volumes[0]
  code: mount-failed
  field: spec.headGroupSpec.template.spec.volumes[0]
  says: 'secret "hub" not found'
quota-below-head:
  live: warning pod-refused spec.headGroupSpec.template.spec.containers[0].resources
  code: pod-refused
  field: spec.headGroupSpec.template.spec.containers[0].resources
  says: 'exceeded quota'
replicas-contradict:
  admission: warning spec-rejected spec
  code: spec-rejected
  field: spec
  says: 'minReplicas'
request-above-limit:
  admission: error pod-refused spec.headGroupSpec.template.spec.containers[0].resources.requests
  code: pod-refused
  field: spec.headGroupSpec.template.spec.containers[0].resources.requests
  says: 'less than or equal'
restricted-autoscaler:
  admission: error pod-refused spec.autoscalerOptions
  code: pod-refused
  field: spec.headGroupSpec.template.spec.securityContext
  says: 'autoscaler'
restricted-sidecar-submitter:
  admission: error pod-refused spec.rayClusterSpec.headGroupSpec.template.spec
  code: pod-refused
  field: spec.rayClusterSpec.headGroupSpec.template.spec.securityContext
  says: 'ray-job-submitter'
restricted-submitter:
  admission: error pod-refused spec.submitterPodTemplate
  code: pod-refused
  field: spec.submitterPodTemplate
  says: 'KubeRay builds this pod itself'
runtime-class-absent:
  admission: warning pod-refused spec.headGroupSpec.template.spec.runtimeClassName
  code: pod-refused
  field: spec.headGroupSpec.template.spec.runtimeClassName
  says: 'nvidia'
runtime-env-broken:
  admission: warning spec-rejected spec
  code: spec-rejected
  field: spec
  says: 'RuntimeEnvYAML'
schedule-invalid:
  admission: warning spec-rejected spec
  code: spec-rejected
  field: spec
  says: 'cron schedule'
selected-cluster-absent:
  admission: warning pull-unverified spec.clusterSelector
  code: cluster-missing
  field: spec.clusterSelector
  says: 'shared'
service-name-dot:
  admission: warning spec-rejected metadata.name
  code: spec-rejected
  field: metadata.name
  says: 'DNS1035'
side-loaded-forgotten:
  admission: warning image-not-loaded spec.headGroupSpec.template.spec.containers[0].image
  code: pull-failed
  field: spec.headGroupSpec.template.spec.containers[0].image
  says: 'pull policy of Never'
sidecar-crashes:
  code: container-crashing
  field: spec.headGroupSpec.template.spec.containers[1]
  says: 'exit code 3'
submitter-no-restart-policy:
  admission: error pod-refused spec.submitterPodTemplate.spec.restartPolicy
  code: pod-refused
  field: spec.submitterPodTemplate.spec.restartPolicy
  says: 'restartPolicy'
submitter-secret-absent:
  admission: warning reference-missing spec.submitterPodTemplate.spec.containers[0].envFrom[0]
  code: container-misconfigured
  field: spec.submitterPodTemplate.spec.containers[0].envFrom[0]
  says: 'secret "hub" not found'
suspended-without-shutdown:
  admission: warning spec-rejected spec
  code: spec-rejected
  field: spec
  says: 'shutdownAfterJobFinishes'
volume-item-absent:
  admission: warning reference-missing spec.headGroupSpec.template.spec.volumes[0]
  code: mount-failed
  field: spec.headGroupSpec.template.spec.volumes[0]
  says: 'non-existent'
volume-secret-absent:
  admission: warning reference-missing spec.headGroupSpec.template.spec.volumes[0]
  code: mount-failed
  field: spec.headGroupSpec.template.spec.volumes[0]
  says: 'secret "cluster-ca" not found'
webhook-adds-missing-image:
  admission: error image-not-found spec.headGroupSpec.template.spec
  code: pull-failed
  field: spec.headGroupSpec.template.spec
  says: 'tools:gone'
webhook-mirror-lacks-image:
  admission: error image-not-found spec.headGroupSpec.template.spec.containers[0].image
  code: pull-failed
  field: spec.headGroupSpec.template.spec.containers[0].image
  says: 'a webhook changed it'
webhook-refuses:
  admission: warning pod-refused spec.headGroupSpec.template.spec
  code: pod-refused
  field: spec.headGroupSpec.template.spec
  says: 'no secrets in variables'
