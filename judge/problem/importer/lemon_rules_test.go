package importer

import (
	"strings"
	"testing"

	"grader/judge/language"
)

func TestLemonConfigurations(t *testing.T) {
	for _, c := range []struct {
		source, compiler, configuration, flags string
		guessed                                bool
	}{
		{"main.cpp", "g++", "default", "-O0 -std=gnu++17", false},
		{"main.cpp", "g++", "C++14 O2", "-O2 -std=c++14", false},
		{"main.cpp", "g++", "C++20 O3", "-O3 -std=c++2a", false},
		{"main.cpp", "g++", "C++98 UB Catching", "-O0 -std=c++98", false},
		{"main.cpp", "G++ 9.3", "-O2 -std=gnu++11 -static", "-O2 -std=gnu++11", false},
		{"main.cpp", "gcc", "C99 O2", "-O0 -std=gnu++17", false},
		{"main.cpp", "g++", "NOIP2020", "-O2 -std=gnu++17", true},
		{"main.cpp", "g++", "C++11 -I/home $(touch x) @file", "-O2 -std=c++11", true},
		{"main.c", "gcc", "C99 O2", "-O2 -std=c99", false},
		{"main.c", "clang++", "disable", "-O0 -std=gnu17", false},
		{"main.pas", "fpc", "default", "-O-", false},
		{"main.pas", "fpc", "O2", "-O2", false},
		{"main.py", "python", "default", "", false},
	} {
		rules := Rules{CompilerConfiguration: map[string]string{c.compiler: c.configuration}}
		l, note := rules.Language(language.Language{Source: c.source, Flags: "-own"})
		if l.Flags != strings.TrimSpace(c.flags+" -own") || (note != "") != c.guessed {
			t.Errorf("%v: got %q, %q", c, l.Flags, note)
		}
	}
}
