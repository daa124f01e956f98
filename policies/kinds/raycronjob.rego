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
workload("RayCronJob", ray, at) := kuberay.job_workload(_with_job_annotations(ray), at, _cron_job_path(ray), ["raycronjobs", "rayjobs"])

# From KubeRay 1.8 on, the template's annotations go to each job and its cluster, where they can change the head's account.
_with_job_annotations(ray) := object.union(ray, {"metadata": {"annotations": annotations}}) if {
	annotations := ray.spec.jobTemplate.metadata.annotations
	is_object(annotations)
} else := ray

# Before KubeRay 1.8, jobTemplate is the job's spec itself.
_cron_job_path(ray) := ["spec", "jobTemplate", "spec"] if {
	is_object(ray.spec.jobTemplate.spec)
} else := ["spec", "jobTemplate"]
