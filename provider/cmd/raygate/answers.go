package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/raygate/raygate/provider/internal/cli/answers"
	"github.com/raygate/raygate/provider/internal/cli/judge"
	"github.com/raygate/raygate/provider/internal/manifest"
	"github.com/raygate/raygate/provider/internal/redact"
)

func newAnswersCommand() *cobra.Command {
	// gator takes every file as it is.
	flags := judgeFlags{read: manifest.Options{Strict: true}}
	format := "yaml"
	cmd := &cobra.Command{
		Use:   "answers PATH...",
		Short: "Print the lookups' answers as an inventory object for gator",
		Long: `Answers makes the lookups that the manifests need and prints them as one object,
from which templates/gator/raygate.yaml gives its verdicts under stock gator.
It is sorted and holds no credential, so it can be committed.

It refuses input that gator would ignore or stop at. Findings do not change its
exit status: 0 printed, 2 refused.`,
		Example: `  raygate answers manifests/ > answers.yaml
  gator test -f templates/gator/raygate.yaml -f constraints/raygate/enforce.yaml -f answers.yaml -f manifests/`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			command := refreshCommand(cmd, paths) + " > answers." + format
			recording, err := withJudge(cmd, &flags, paths, func(j *judge.Judge) (answers.Recording, error) {
				return answers.Record(cmd.Context(), j, paths, flags.namespace, command)
			})
			if err != nil {
				return err
			}
			for _, line := range recording.Remarks {
				cmd.PrintErrln(redact.Printable(line))
			}
			if recording.Object == nil {
				return errIncomplete
			}
			encode := recording.Object.YAML
			if format == "json" {
				encode = recording.Object.JSON
			}
			text, err := encode()
			if err == nil {
				_, err = cmd.OutOrStdout().Write(text)
			}
			return err
		},
	}
	flags.registerForFiles(cmd)
	choiceFlag(cmd, &format, "output", "o", "the object's format", "yaml", "json")
	return cmd
}

// refreshCommand is the command line in one spelling, without what differs between machines.
func refreshCommand(cmd *cobra.Command, paths []string) string {
	var words []string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if flag.NoOptDefVal == value {
				words = append(words, "--"+flag.Name)
			} else if flag.Name != "kubeconfig" {
				words = append(words, "--"+flag.Name+"="+manifest.ShellWord(value))
			}
		}
	})
	for _, path := range slices.Sorted(slices.Values(paths)) {
		words = append(words, manifest.ShellWord(path))
	}
	return cmd.CommandPath() + " " + strings.Join(words, " ")
}
