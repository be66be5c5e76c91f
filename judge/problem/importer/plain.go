package importer

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"grader/judge/problem"
)

// readPlain reads a folder that has tests and no settings. Each test has an equal share.
func readPlain(r *reader) {
	others := r.besideTests(".")
	for _, file := range others {
		if isMark(strings.ToLower(path.Base(file))) {
			first, _, _ := strings.Cut(file, "/")
			r.failf("it holds problems, and is not one: see %s", file).
				WithHint("name one of them, by adding :%s", first)
		}
	}
	if r.has(".timelimit") {
		r.TimeLimit = scaled(r.folder, ".timelimit", r.number(".timelimit", string(r.read(".timelimit"))), second)
	}
	r.refuseSettings(others)
	r.adoptChecker(others)
	r.plainStatements()
	pairs := r.pairs(".")
	prefix := regexp.MustCompile(`(?i)^((sample|example)(s?[-_ ./]+|s$)?)+`)
	isSample := func(t test) bool { return prefix.MatchString(t.name) }
	onlySamples := !slices.ContainsFunc(pairs, func(t test) bool { return !isSample(t) })
	var scored []*test
	for _, t := range pairs {
		t.distinct = true
		if isSample(t) && !onlySamples {
			t.sample, t.name = true, cmp.Or(prefix.ReplaceAllString(t.name, ""), "1")
			r.add(t)
		} else {
			scored = append(scored, r.add(t))
		}
	}
	r.score(evenly(scored, 100))
}

func (r *reader) plainStatements() {
	var statements []document
	for _, file := range r.list(".") {
		if name := strings.ToLower(stem(file)); (name == "statement" || name == "problem") && !r.isDir(file) {
			statements = append(statements, document{file: file})
		}
	}
	r.documents("statement", statements, r.link)
}

// pairs finds the tests beneath dir, in natural order.
func (r *reader) pairs(dir string) (tests []test) {
	inputs, answers, names := map[string]string{}, map[string]string{}, map[string]string{}
	files, classify := r.walk(dir), classifier()
	for _, file := range files {
		name, role := classify(strings.TrimPrefix(file, dir+"/"))
		if role == "" && r.has(file+".a") {
			name, role = strings.TrimPrefix(file, dir+"/"), "in"
		}
		kind, key := answers, strings.ToLower(name)
		if role == "" {
			continue
		} else if strings.HasPrefix(role, "in") {
			kind, names[key] = inputs, name
		}
		// Beside NAME.ans, NAME.out is what somebody's program printed.
		switch other := kind[key]; {
		case other == "", strings.EqualFold(other, stem(file)+".out") && role == "ans":
			kind[key] = file
		case !strings.EqualFold(other, stem(file)+".ans") || role != "out":
			r.failf("%s and %s are for the same test", other, file).WithHint("remove one of them")
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(inputs), problem.NaturalOrder) {
		if answers[key] == "" {
			r.failf("%s has no answer", inputs[key]).WithHint("add it, named like the input with out or ans for in")
		}
		tests = append(tests, test{name: cmp.Or(names[key], "1"), input: inputs[key], answer: answers[key]})
	}
	for _, key := range slices.Sorted(maps.Keys(answers)) {
		if name := path.Base(answers[key]); inputs[key] == "" && name != "a.out" {
			r.failf("%s has no input", answers[key]).WithHint("add it, or remove this file")
		}
	}
	return tests
}

// classifier returns a function that finds the word in a path that makes it an
// input or an answer, and gives the test's name without it. The word is the
// extension, as in a.in and a.in3; or begins the name, as in input3.txt; or is
// a folder, as in in/3.txt.
func classifier() func(file string) (name, role string) {
	const roles = `input|in|output|out|ou|answer|ans`
	byExtension := regexp.MustCompile(`(?i)^(.+)\.(` + roles + `|a)(?:\.?(\d+))?(?:\.txt)?$`)
	byPrefix := regexp.MustCompile(`(?i)^(` + roles + `)(?:[-_. ]?(\d[\w-]*)|[-_ ]([\w-]+))?(?:\.txt|\.dat)?$`)
	byFolder := regexp.MustCompile(`(?i)^(` + roles + `)s?$`)
	return func(file string) (name, role string) {
		var parts []string
		for part := range strings.SplitSeq(path.Dir(file), "/") {
			if m := byFolder.FindStringSubmatch(part); m != nil {
				role = m[1]
			} else if part != "." {
				parts = append(parts, part)
			}
		}
		base := path.Base(file)
		if m := byExtension.FindStringSubmatch(base); m != nil {
			base, role = m[1]+m[3], m[2]
		} else if m := byPrefix.FindStringSubmatch(base); m != nil {
			base, role = m[2]+m[3], m[1]
		} else if slices.Contains([]string{"", ".txt", ".dat"}, strings.ToLower(path.Ext(base))) {
			base = stem(base)
		} else {
			return "", ""
		}
		return path.Join(append(parts, base)...), strings.ToLower(role)
	}
}
