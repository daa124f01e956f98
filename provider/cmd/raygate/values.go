package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/raygate/raygate/provider/internal/cli/judge"
)

func (f *judgeFlags) registerSeverities(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.ignored, "ignore", nil, "leave out the findings with this `CODE` (repeatable)")
	cmd.Flags().StringSliceVar(&f.severities, "severity", nil, "make a code an error or a warning, as `CODE=LEVEL` (repeatable)")
}

func (f *judgeFlags) parseSeverities() (map[string]string, error) {
	severities, err := parsePairs("--severity", "CODE=LEVEL", items(f.severities))
	if err != nil {
		return nil, err
	}
	for code, level := range severities {
		if !slices.Contains([]string{"error", "warning", judge.Ignore}, level) {
			return nil, fmt.Errorf("--severity %s=%s: use error, warning or ignore", code, level)
		}
	}
	for _, code := range items(f.ignored) {
		severities[code] = judge.Ignore
	}
	return severities, nil
}

// items are those of a comma-separated flag, less the empty ones that "a," or "$UNSET,b" leave.
func items(list []string) (found []string) {
	for _, item := range list {
		if item = strings.TrimSpace(item); item != "" {
			found = append(found, item)
		}
	}
	return found
}

// single is a flag that may be given once, where to keep only the last value would drop the others with no word.
type single struct{ value *string }

func (s single) String() string { return *s.value }
func (single) Type() string     { return "string" }

func (s single) Set(value string) error {
	if *s.value != "" && *s.value != value {
		return fmt.Errorf("it already names %s. Put both in one folder", *s.value)
	}
	*s.value = value
	return nil
}

// parsePairs quotes no value, which may be secret.
func parsePairs(flag, form string, pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" || strings.ContainsAny(value, "\r\n") {
			return nil, fmt.Errorf("write %s as %s, on one line", flag, form)
		}
		values[name] = value
	}
	return values, nil
}

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value *T
	words []string
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return strings.Join(c.words, "|") }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	*c.value = T(word)
	return nil
}

func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, shorthand, usage string, allowed ...T) {
	flag := choice[T]{value: value}
	for _, word := range allowed {
		flag.words = append(flag.words, string(word))
	}
	cmd.Flags().VarP(flag, name, shorthand, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.words, cobra.ShellCompDirectiveNoFileComp)))
}
