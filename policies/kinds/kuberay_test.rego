package kuberay_kinds_test

import data.fixture as f
import data.lib.changes
import data.lib.edits
import data.lib.fields
import data.lib.workloads

cron_job(template) := f.ray("RayCronJob", {"schedule": "@daily", "jobTemplate": template})

job_spec := f.job({}, {}).spec

head_of(ray) := workloads.head(workloads.of(ray)[0])

test_a_cron_jobs_job_is_found_in_both_shapes if {
	fields.dotted(head_of(cron_job({"spec": job_spec})).path) == "spec.jobTemplate.spec.rayClusterSpec.headGroupSpec.template.spec"
	fields.dotted(head_of(cron_job(job_spec)).path) == "spec.jobTemplate.rayClusterSpec.headGroupSpec.template.spec"
}

test_a_cron_jobs_template_annotates_its_clusters if {
	annotations := {"odh.ray.io/secure-trusted-network": "true"}
	head_of(cron_job({"metadata": {"annotations": annotations}, "spec": job_spec})).creator == "openshift-ai"
	head_of(cron_job({"metadata": {"annotations": null}, "spec": job_spec})).creator == ""
}

test_to_suspend_an_idle_cluster_or_resume_it_is_no_edit if {
	busy := f.cluster({}, {})
	idle := f.cluster({}, {"idleSuspend": true})
	changes.only_scales(busy.spec, idle.spec)
	not edits.is_authors_edit(busy, idle)
	not edits.is_authors_edit(idle, busy)
}

test_an_edit_that_comes_with_resuming_an_idle_cluster_is_one if {
	idle := f.cluster({}, {"idleSuspend": true})
	edited := f.cluster({"priorityClassName": "high"}, {"idleSuspend": false})
	not changes.only_scales(idle.spec, edited.spec)
	edits.is_authors_edit(idle, edited)
}
