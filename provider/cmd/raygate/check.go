package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/raygate/raygate/provider/internal/cli/judge"
	"github.com/raygate/raygate/provider/internal/cli/report"
)

func newCheckCommand() *cobra.Command {
	var flags judgeFlags
	var output outputFlags
	var requireObjects bool
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Judge the Ray objects in files, folders or standard input",
		Long: `Check gives the verdict that Gatekeeper would give on the Ray objects in files,
folders or standard input (-). The other objects in them, such as Secrets and
ServiceAccounts, are the cluster's state. What they lack is unknown.

In a folder, other people's broken files are notes, and a manifest with
placeholders is a warning. In a file that you name or pipe in, both are errors.

Exit status: 0 clean, 1 findings at or above --fail-on, 2 some input could not be judged.`,
		Example: `  raygate check manifests/
  raygate check --live -n ml job.yaml
  raygate check -k overlays/prod
  helm template . | raygate check --no-registry -
  raygate check -o sarif manifests/ > raygate.sarif`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			result, err := withJudge(cmd, &flags, paths, func(j *judge.Judge) (*report.Report, error) { return j.Check(cmd.Context()) })
			if err != nil {
				return err
			}
			if err = output.finish(cmd.OutOrStdout(), result); requireObjects && result.Summary().Objects == 0 {
				return errors.New("no Ray object was judged, and --require-objects demands one")
			}
			return err
		},
	}
	flags.registerForFiles(cmd)
	cmd.Flags().StringArrayVarP(&flags.read.Kustomizations, "kustomize", "k", nil, "render the kustomization in this `DIR`, with no network (repeatable)")
	cmd.Flags().StringArrayVar(&flags.variables, "set", nil, "fill in a variable such as ${NAME}, as `NAME=value` (repeatable)")
	cmd.Flags().BoolVar(&requireObjects, "require-objects", false, "exit with status 2 if no Ray object was judged")
	flags.registerSeverities(cmd)
	output.register(cmd)
	return cmd
}
