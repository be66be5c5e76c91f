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
func (d *draft) readPlain() {
	others := d.besideTests(".")
	for _, file := range others {
		if isMark(strings.ToLower(path.Base(file))) {
			first, _, _ := strings.Cut(file, "/")
			d.failf("it holds problems, and is not one: see %s", file).
				WithHint("name one of them, by adding :%s", first)
		}
	}
	if d.has(".timelimit") {
		d.TimeLimit = scaled(&d.folder, ".timelimit", d.number(".timelimit", string(d.read(".timelimit"))), second)
	}
	d.refuseSettings(others)
	d.adoptChecker(others)
	d.plainStatements()
	pairs := d.pairs(".")
	prefix := regexp.MustCompile(`(?i)^((sample|example)(s?[-_ ./]+|s$)?)+`)
	isSample := func(t test) bool { return prefix.MatchString(t.name) }
	onlySamples := !slices.ContainsFunc(pairs, func(t test) bool { return !isSample(t) })
	var scored []*test
	for _, t := range pairs {
		if t.distinct = true; isSample(t) && !onlySamples {
			t.sample, t.name = true, cmp.Or(prefix.ReplaceAllString(t.name, ""), "1")
			d.add(t)
		} else {
			scored = append(scored, d.add(t))
		}
	}
	d.score(evenly(scored, 100))
}

func (d *draft) plainStatements() {
	var statements []document
	for _, file := range d.list(".") {
		if name := strings.ToLower(stem(file)); (name == "statement" || name == "problem") && !d.isDir(file) {
			statements = append(statements, document{file: file})
		}
	}
	d.documents("statement", statements, d.link)
}

// pairs finds the tests beneath dir, in natural order.
func (d *draft) pairs(dir string) (tests []test) {
	inputs, answers, names := map[string]string{}, map[string]string{}, map[string]string{}
	files, classify := d.walk(dir), classifier()
	for _, file := range files {
		name, role := classify(strings.TrimPrefix(file, dir+"/"))
		if role == "" && d.has(file+".a") {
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
			d.failf("%s and %s are for the same test", other, file).WithHint("remove one of them")
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(inputs), problem.NaturalOrder) {
		if answers[key] == "" {
			d.failf("%s has no answer", inputs[key]).WithHint("add it, named like the input with out or ans for in")
		}
		tests = append(tests, test{name: cmp.Or(names[key], "1"), input: inputs[key], answer: answers[key]})
	}
	for _, key := range slices.Sorted(maps.Keys(answers)) {
		if name := path.Base(answers[key]); inputs[key] == "" && name != "a.out" {
			d.failf("%s has no input", answers[key]).WithHint("add it, or remove this file")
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
