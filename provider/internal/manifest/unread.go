package manifest

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/textfile"
)

// maxSearchedBytes is how much is searched of a file that is not parsed. A folder may also hold data sets and models.
const maxSearchedBytes = 1 << 20

var (
	// writtenRayObject finds the keys of a Ray object in YAML or JSON, and not a mere mention of its kind.
	writtenRayObject = regexp.MustCompile(`(?m)(^[ \t-]*|\{ *)"?(apiVersion"?: *["']?ray\.io/|kind"?: *["']?Ray(Cluster|Job|Service|CronJob)\b)`)
	// rayDependency finds KubeRay's chart among the dependencies in a Chart.yaml.
	rayDependency = regexp.MustCompile(`(?m)^dependencies:(?s:.*)\bname: *["']?ray-cluster\b`)
)

// noteOtherFile names a file that has a Ray object but no manifest's extension, such as a template or a script.
// It is not judged, since it may as well be a backup. The examples in documentation are never applied.
func (f *finder) noteOtherFile(name string) {
	isProse := slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".adoc", ".html"}, strings.ToLower(filepath.Ext(name)))
	if !isProse && hasRayObject(name) {
		f.note(topicOtherFile, name, "%s has a Ray object that was not checked, since only .yaml, .yml and .json files are read. Render it and pipe it in.", name)
	}
}

func isChart(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "Chart.yaml"))
	return err == nil
}

func isChartTemplates(folder string) bool {
	return filepath.Base(folder) == "templates" && isChart(filepath.Dir(folder))
}

// noteChart names a folder if it is a Helm chart that would render a Ray object.
func (f *finder) noteChart(folder string) {
	templates := filepath.Join(folder, "templates")
	if !isChart(folder) || f.excluded(templates) {
		return
	}
	holdsRay := rayDependency.MatchString(textAtStart(filepath.Join(folder, "Chart.yaml")))
	// WalkDir follows no link, so the folder itself is resolved first. What cannot be read may hold one too.
	_ = filepath.WalkDir(RealPath(templates), func(name string, _ fs.DirEntry, err error) error {
		holdsRay = holdsRay || os.IsPermission(err) || hasRayObject(name)
		return nil
	})
	if holdsRay {
		f.note(topicChart, folder, "%s is a Helm chart with Ray objects, which were not checked. Use `helm template %s | raygate check -`.", folder, ShellWord(folder))
	} else {
		f.note("other charts", "", "Helm charts that hold no Ray object were skipped.")
	}
}

// hasRayObject searches the text only where a plain search finds a reason to, since most files are about something else.
func hasRayObject(name string) bool {
	text := textAtStart(name)
	return isAboutRay(text) && writtenRayObject.MatchString(text)
}

// textAtStart is empty for what is not a regular file that can be read.
func textAtStart(name string) string {
	if !isRegular(name) {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.LimitReader(file, maxSearchedBytes))
	text, _ := textfile.Decode(data)
	return text
}
