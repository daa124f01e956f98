package cases

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

const tableFile = "expected.tsv"

// Read returns a folder's cases in the table's order. Every manifest must have one row.
func Read(folder fs.FS) ([]Case, error) {
	table, err := fs.ReadFile(folder, tableFile)
	if err != nil {
		return nil, err
	}
	unlisted, err := fs.Glob(folder, "manifests/*")
	if err != nil {
		return nil, err
	}
	var (
		columns []string
		all     []Case
	)
	for i, line := range strings.Split(strings.TrimRight(string(table), "\n"), "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Split(line, "\t")
		if columns == nil {
			columns = cells
			continue
		}
		c, err := parseRow(columns, cells)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", tableFile, i+1, err)
		}
		file := "manifests/" + c.Name + ".yaml"
		at := slices.Index(unlisted, file)
		if at < 0 {
			return nil, fmt.Errorf("%s:%d: %s does not exist, or has an earlier row", tableFile, i+1, file)
		}
		unlisted = slices.Delete(unlisted, at, at+1)
		c.Manifest, err = fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	if len(unlisted) > 0 {
		return nil, fmt.Errorf("%s has no row for %s", tableFile, strings.Join(unlisted, ", "))
	}
	return all, nil
}

func parseRow(columns, cells []string) (Case, error) {
	if len(cells) != len(columns) {
		return Case{}, fmt.Errorf("%d cells for %d columns", len(cells), len(columns))
	}
	var c Case
	for i, cell := range cells {
		if cell == "-" {
			cell = ""
		}
		if err := c.set(columns[i], cell); err != nil {
			return Case{}, err
		}
	}
	if c.Live == (Want{}) {
		c.Live = c.Want
	}
	if !slices.Contains([]Need{"", NeedsNode, NeedsSite, NeedsOperator}, c.Needs) {
		return Case{}, fmt.Errorf("unknown need %q", c.Needs)
	}
	return c, errors.Join(c.Want.validate(), c.Live.validate())
}

func (c *Case) set(column, cell string) (err error) {
	switch column {
	case "case":
		c.Name = cell
	case "admission":
		c.Want.Admission = Admission(cell)
	case "code":
		c.Want.Code = cell
	case "field":
		c.Want.Field = cell
	case "live":
		admission, finding, _ := strings.Cut(cell, " ")
		c.Live.Admission = Admission(admission)
		c.Live.Code, c.Live.Field, _ = strings.Cut(finding, " ")
	case "flags":
		c.Flags = strings.Fields(cell)
	case "pods":
		c.Pods, err = parsePods(cell)
	case "needs":
		c.Needs = Need(cell)
	case "why-code":
		c.Why.Code = cell
	case "why-field":
		c.Why.Field = cell
	case "why-says":
		c.Why.Says = cell
	default:
		err = fmt.Errorf("unknown column %q", column)
	}
	return err
}
