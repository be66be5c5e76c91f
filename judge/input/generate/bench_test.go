package generate_test

import (
	"fmt"
	"testing"

	"grader/judge/input/internal/formats"
)

// BenchmarkLarge has a counterpart in C++, testdata/plain.cpp.
func BenchmarkLarge(b *testing.B) {
	for _, kind := range [][2]string{{"array", "n; a[n] @ 1 <= a <= 1e9"},
		{"tree", "n; repeat n - 1 { u v } @ tree(u, v, n)"}} {
		for _, n := range []string{"1e6", "1e7"} {
			g := format(kind[1]).Generator(b, "n == "+n)
			var text []byte
			for _, test := range g.Suite(1) {
				if test.Name != "max" {
					continue
				}
				text = made(b, test).Append(nil)
				b.Run(fmt.Sprintf("generate/%s/%s", kind[0], n), func(b *testing.B) {
					for b.Loop() {
						made(b, test).Append(nil)
					}
				})
			}
			b.Run(fmt.Sprintf("validate/%s/%s", kind[0], n), func(b *testing.B) {
				for b.Loop() {
					if _, err := g.Description().Read(text); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkTinyCase(b *testing.B) {
	g := formats.Named(b, "tortoise").Generator(b, "m <= 6")
	var text []byte
	for index := uint64(0); b.Loop(); index++ {
		c, _ := g.Case(1, index, 1)
		text = c.Append(text[:0])
	}
}

func BenchmarkSuite(b *testing.B) {
	for _, name := range []string{"tortoise", "minesweeper"} {
		f := formats.Named(b, name)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, test := range f.Generator(b).Suite(1) {
					made(b, test).Append(nil)
				}
			}
		})
	}
}
