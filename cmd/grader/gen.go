package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/problem"
	"grader/judge/text"
)

func (a *app) genCommand() *cobra.Command {
	var (
		seed  uint64
		size  float64
		where []string
		out   string
	)
	cmd := &cobra.Command{
		Use:               "gen PROBLEM",
		Short:             "Print one case, or write the whole test set",
		Example:           "  grader gen tortoise --seed 7 --where 'm <= 6'\n  grader gen tortoise --out tests",
		Args:              arguments(1, 1),
		ValidArgsFunction: completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			jury, err := a.jury(args[0], problemFlags{seed: seed})
			if err != nil {
				return err
			}
			defer jury.Close()
			if out != "" {
				return a.writeTests(cmd.Context(), jury, out)
			}
			if !cmd.Flags().Changed("size") {
				size = rand.New(rand.NewPCG(seed, 0)).Float64()
			} else if !(0 <= size && size <= 1) {
				return text.Faultf("--size is %v", size).WithHint("give a number from 0, the tiniest, to 1, the full bounds")
			}
			in, err := oneCase(cmd.Context(), jury, seed, size, where)
			if err == nil {
				_, err = a.out.file.Write(in)
			}
			return err
		},
	}
	cmd.Flags().Uint64Var(&seed, "seed", defaultSeed, "generate from seed `N`")
	cmd.Flags().Float64Var(&size, "size", 0, "how large a case, from 0 to 1 (default: chosen by the seed)")
	cmd.Flags().StringArrayVar(&where, "where", nil, "add a `CONSTRAINT` on the case; may be repeated")
	cmd.Flags().StringVar(&out, "out", "", "write the test set to `DIR` as NAME.in and NAME.ans")
	cmd.MarkFlagsMutuallyExclusive("out", "where")
	cmd.MarkFlagsMutuallyExclusive("out", "size")
	a.runFlags(cmd)
	return cmd
}

func oneCase(ctx context.Context, jury *judge.Jury, seed uint64, size float64, where []string) ([]byte, error) {
	p, r := jury.Problem, jury.Runner()
	defer r.Close()
	if p.Description == nil && len(p.Generators) > 0 && len(where) == 0 {
		g := p.Generators[seed%uint64(len(p.Generators))]
		in, _, err := r.Generate(ctx, g.Program, g.Command(seed, 0))
		return in, err
	}
	g, err := p.Generator(where...)
	if err != nil {
		return nil, err
	}
	const tries = 1000
	for i := range uint64(tries) {
		c, err := g.Case(seed, seed+i, size)
		if err != nil {
			return nil, p.Faultf("%v", err)
		}
		in := c.Append(nil)
		if objection, err := r.Objection(ctx, in); objection == "" {
			return in, err
		}
	}
	return nil, p.Faultf("the validator rejected %d cases in a row", tries).WithHint("add constraints or a recipe, so that the description says more")
}

func (a *app) writeTests(ctx context.Context, jury *judge.Jury, dir string) error {
	tests, err := jury.Tests(ctx)
	if err != nil {
		return err
	}
	if tests, err = withoutCopies(ctx, jury, tests); err != nil {
		return err
	}
	err = jury.Each(ctx, len(tests), func(ctx context.Context, r *judge.Runner, i int) error {
		a.err.bar("writing", i, len(tests))
		in, answer, err := r.Load(ctx, tests[i])
		if err != nil {
			return err
		}
		stem := filepath.Join(dir, tests[i].Name)
		return errors.Join(writeData(stem+".in", in), writeData(stem+".ans", answer))
	})
	if a.err.clearProgress(); err == nil {
		a.err.printf("wrote %s to %s\n", plural(len(tests), "test"), printable(dir))
	}
	return err
}

// withoutCopies leaves out each renamed test that repeats an earlier input, so
// that writing into a problem's own tests a second time adds nothing.
func withoutCopies(ctx context.Context, jury *judge.Jury, tests []*judge.Test) (kept []*judge.Test, err error) {
	if !slices.ContainsFunc(tests, func(t *judge.Test) bool { return t.Wanted != "" }) {
		return tests, nil
	}
	r := jury.Runner()
	defer r.Close()
	seen := map[[sha256.Size]byte]bool{}
	for _, t := range tests {
		in, err := r.Input(ctx, t)
		if err != nil {
			return nil, err
		}
		digest := sha256.Sum256(in)
		if t.Wanted == "" || !seen[digest] {
			kept = append(kept, t)
		}
		seen[digest] = true
	}
	return kept, nil
}

// writeData renames the file into place, since it may be the very one that is being read.
func writeData(file string, data problem.Data) error {
	from, err := data.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return text.Faultf("%v", err).WithHint("choose a folder that you can write to")
	}
	// Under a new name, it neither follows a link nor takes another file's place.
	to, err := os.OpenFile(fmt.Sprint(file, ".", rand.Uint32(), ".part"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return text.Faultf("%v", err).WithHint("choose a folder that you can write to")
	}
	_, err = io.Copy(to, from)
	if err = errors.Join(err, to.Close()); err != nil {
		return errors.Join(err, os.Remove(to.Name()))
	}
	return os.Rename(to.Name(), file)
}
