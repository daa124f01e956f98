package lib.kinds

import data.lib.kuberay

# METADATA
# custom:
#   kind: RayCronJob
#   group: ray.io
#   versions: [v1]
#   resource: raycronjobs
#   order: 4
#   mutators:
#   - {name: raycronjob, job: spec.jobTemplate}
#   - {name: raycronjob-spec, job: spec.jobTemplate.spec}
workload("RayCronJob", ray, at) := kuberay.job_workload(ray, at, _cron_job_path(ray), ["raycronjobs", "rayjobs"])

# KubeRay 1.8 moved the job one level down.
_cron_job_path(ray) := ["spec", "jobTemplate", "spec"] if {
	is_object(ray.spec.jobTemplate.spec)
} else := ["spec", "jobTemplate"]
