package main

import (
	"github.com/spf13/cobra"

	"github.com/raygate/raygate/provider/internal/cli/audit"
	"github.com/raygate/raygate/provider/internal/cli/judge"
	"github.com/raygate/raygate/provider/internal/cli/report"
)

func newAuditCommand() *cobra.Command {
	flags := judgeFlags{live: true}
	var output outputFlags
	var all bool
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Judge the Ray objects that are in the cluster",
		Long: `Audit judges every stored Ray object as Gatekeeper's audit does, with no limit on
the number of findings or the length of a message. It reads with your own rights,
changes nothing, and needs neither Gatekeeper nor raygate in the cluster.`,
		Example: `  raygate audit -n ml
  raygate audit -A -o json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := withJudge(cmd, &flags, nil, func(j *judge.Judge) (*report.Report, error) {
				if all {
					flags.namespace = ""
				}
				return audit.Run(cmd.Context(), j, flags.clients, flags.namespace)
			})
			if err != nil {
				return err
			}
			return output.finish(cmd.OutOrStdout(), result)
		},
	}
	flags.register(cmd, "the `NAME` of the namespace to audit (default: the kubeconfig's)")
	cmd.Flags().BoolVarP(&all, "all-namespaces", "A", false, "audit every namespace")
	cmd.MarkFlagsMutuallyExclusive("namespace", "all-namespaces")
	flags.registerSeverities(cmd)
	output.register(cmd)
	return cmd
}
