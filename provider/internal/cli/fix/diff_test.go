package fix

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// randomEdit adds, replaces and removes lines among others that are secret.
func randomEdit(random *rand.Rand) (before, after string) {
	newline := []string{"\n", "\r\n"}[random.IntN(2)]
	for i := range 1 + random.IntN(14) {
		line, added := fmt.Sprint("line ", i, newline), fmt.Sprint("added ", i, newline)
		switch random.IntN(10) {
		case 0:
			before, after = before+line, after+added+line
		case 1:
			before, after = before+line, after+line+added
		case 2:
			before, after = before+line, after+added
		case 3, 4, 5:
			before, after = before+"hunter2 "+line, after+"hunter2 "+line
		default:
			before, after = before+line, after+line
		}
	}
	// A secret line that gains a line break is itself changed, so it stays as it is.
	if random.IntN(4) == 0 && !strings.Contains(before[max(len(before)-len("hunter2 line 10\r\n"), 0):], "hunter2") {
		return strings.TrimSuffix(before, newline), strings.TrimSuffix(after, newline)
	}
	return before, after
}

func TestADiffWithoutItsSecretsStillApplies(t *testing.T) {
	masked := func(text string) version { return version{text, strings.ReplaceAll(text, "hunter2", "***")} }
	for _, command := range [][]string{{"git", "apply", "--whitespace=nowarn"}, {"patch", "-p1", "--binary", "--force"}} {
		random, dir := rand.New(rand.NewPCG(1, 0)), t.TempDir()
		var all strings.Builder
		want := map[string]string{}
		for i := range 300 {
			before, after := randomEdit(random)
			if before == after {
				continue
			}
			name := fmt.Sprint("file", i)
			if err := os.WriteFile(filepath.Join(dir, name), []byte(before), 0o600); err != nil {
				t.Fatal(err)
			}
			all.WriteString(unified(name, masked(before), masked(after)))
			want[name] = after
		}
		if text := all.String(); strings.Contains(text, "hunter2") || strings.Contains(text, "***") {
			t.Fatalf("a secret line is in the diff:\n%s", text)
		}
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(all.String())
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
		for name, after := range want {
			if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != after {
				t.Errorf("%s made %q of %s, want %q: %v", command, got, name, after, err)
			}
		}
	}
}
