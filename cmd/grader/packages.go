package main

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"grader/judge/exchange"
	"grader/judge/problem"
	"grader/judge/text"
)

func (a *app) packageCommands() []*cobra.Command {
	return []*cobra.Command{a.importCommand(), a.exportCommand(), a.listenCommand()}
}

func (a *app) importCommand() *cobra.Command {
	var flags problemFlags
	cmd := &cobra.Command{
		Use:     "import PACKAGE DIR",
		Short:   "Make a problem folder of another system's package",
		Example: "  grader import polygon.zip maze\n  grader import tests/ maze --time-limit 2s",
		Args:    arguments(2, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := a.openProblem(args[0], flags)
			if err != nil {
				return err
			}
			if err := importProblem(p, args[1], flags.changes()); err != nil {
				return err
			}
			a.out.printf("Wrote %s to %s. To prove it sound, run\n    %s\n", printable(p.Title), printable(args[1]), printable(shellWords([]string{"grader", "verify", args[1]})))
			return nil
		},
	}
	flags.add(cmd)
	a.runFlags(cmd)
	return cmd
}

// importProblem keeps a problem.toml that is there already, with its comments, unless the settings were changed.
func importProblem(p *problem.Problem, dir string, changed bool) error {
	if _, err := p.Tests(defaultSeed); err != nil {
		return err
	}
	if absolute, _ := filepath.Abs(dir); p.Dir != "" && strings.HasPrefix(absolute, p.Dir+string(filepath.Separator)) {
		return text.Faultf("%s is inside the problem that is being imported", dir).WithHint("name a folder outside it")
	}
	if err := writeFolder(dir, p.Files); err != nil {
		return err
	}
	if _, err := fs.Stat(p.Files, problem.SettingsFile); err == nil && !changed {
		return nil
	}
	settings, err := p.TOML()
	if err != nil {
		return err
	}
	return writeData(filepath.Join(dir, problem.SettingsFile), problem.Bytes(settings))
}

func (a *app) exportCommand() *cobra.Command {
	var flags problemFlags
	format := exchange.ICPC
	cmd := &cobra.Command{
		Use:               "export PROBLEM DIR|FILE.zip",
		Short:             "Write a problem as an ICPC package, or as data for Hydro or Luogu",
		Example:           "  grader export tortoise tortoise.zip\n  grader export tortoise data.zip --format luogu",
		Args:              arguments(2, 2),
		ValidArgsFunction: completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			jury, err := a.jury(args[0], flags)
			if err != nil {
				return err
			}
			defer jury.Close()
			var notes []string
			err = writePackage(args[1], func(write fileWriter) (err error) {
				a.err.status("%s  writing the tests", jury.Problem.Name)
				notes, err = exchange.Export(cmd.Context(), jury, format, write)
				return err
			})
			if a.err.clearProgress(); err == nil {
				a.out.printf("Wrote %s to %s\n", printable(jury.Problem.Title), printable(args[1]))
				a.notes(jury.Problem.Name, notes)
			}
			return err
		},
	}
	cmd.Flags().Func("format", "write for `SYSTEM`: icpc (the default), icpc-legacy, hydro or luogu", func(s string) error { return format.UnmarshalText([]byte(s)) })
	flags.add(cmd)
	a.runFlags(cmd)
	return cmd
}

type fileWriter = func(name string, data problem.Data) error

// writePackage makes a new folder or zip of what fill writes, and removes it again on an error.
func writePackage(target string, fill func(fileWriter) error) (err error) {
	if _, err := os.Lstat(target); err == nil {
		return text.Faultf("%s is there already", target).WithHint("name a new folder or zip")
	}
	if slices.Contains([]string{".gz", ".tgz", ".tar", ".7z", ".rar", ".xz"}, strings.ToLower(filepath.Ext(target))) {
		return text.Faultf("%s is neither a folder nor a zip", target).WithHint("end its name with .zip")
	}
	defer func() {
		if err != nil {
			os.RemoveAll(target)
		}
	}()
	if extension := strings.ToLower(filepath.Ext(target)); extension != ".zip" && extension != ".kpp" {
		return fill(func(name string, data problem.Data) error { return writeData(filepath.Join(target, name), data) })
	}
	file, err := os.Create(target)
	if err != nil {
		return text.Faultf("%v", err).WithHint("choose a folder that you can write to")
	}
	archive, now := zip.NewWriter(file), time.Now()
	err = fill(func(name string, data problem.Data) error {
		from, err := data.Open()
		if err != nil {
			return err
		}
		defer from.Close()
		to, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: now})
		if err == nil {
			_, err = io.Copy(to, from)
		}
		return err
	})
	return errors.Join(err, archive.Close(), file.Close())
}
