package stress_test

import (
	"cmp"
	"fmt"
	"testing"

	"grader/judge"
	"grader/judge/judgetest"
	"grader/judge/problem"
	"grader/judge/stress"
	"grader/judge/verdict"
)

// counting has the number of different values as its answer, from a brute force that gives up past ten.
func counting(t *testing.T) *problem.Problem {
	judgetest.Need(t, "c")
	const brute = `#include <assert.h>
		#include <stdio.h>
		int main() {
			int n, a[10], count = 0;
			scanf("%d", &n), assert(n <= 10);
			for (int i = 0, j; i < n; i++, count += j == i - 1) for (scanf("%d", a + i), j = 0; a[j] != a[i];) j++;
			printf("%d\n", count);
		}`
	return judgetest.Problem(t, map[string]string{
		"problem.toml": "time_limit = '1s'\nmemory_limit = '256MiB'\nreference = 'brute.c'\n" +
			"[input]\nformat = 'n; a[n]'\nconstraints = ['1 <= n <= 2e5', '1 <= a <= 1e9']",
		"brute.c": brute,
	})
}

func TestLimitsAreTriedBeyondTheReference(t *testing.T) {
	const python = "input()\na = list(map(int, input().split()))\n"
	inCpp := func(body string) string {
		return "#include <bits/stdc++.h>\nint main() { int n; scanf(\"%d\", &n); std::vector<int> a(n);\n" +
			"for (int &x : a) scanf(\"%d\", &x);\n" + body + "\nstd::cout << seen.size(); }"
	}
	for file, c := range map[string]struct {
		code string
		want verdict.Verdict
	}{
		"right.cpp":    {inCpp("std::set<int> seen(a.begin(), a.end());"), verdict.AC},
		"hash.cpp":     {inCpp("std::unordered_map<int, int> seen; for (int x : a) seen[x]++;"), verdict.TLE},
		"quadratic.py": {python + "print(sum(x not in a[:i] for i, x in enumerate(a)))", verdict.TLE},
		"dict.py":      {python + "print(len({x: 1 for x in a}))", verdict.TLE},
		"set.py":       {python + "print(len(set(a)))", verdict.TLE},
		"recursive.py": {python + "f = lambda i: i < len(a) and f(i + 1)\nf(0)\nprint(len(set(a)))", verdict.RE},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			task := newTask(t, counting(t), judge.Settings{})
			o := stress.Options{Seed: 1, Cases: 400}
			report := must(stress.Search(t.Context(), task, judgetest.Code(t, file, c.code), o))
			found := cmp.Or(report.Counterexample, &stress.Counterexample{Case: verdict.Case{Verdict: verdict.AC}})
			if found.Verdict != c.want || c.want == verdict.AC && (report.Compared != 11 || report.SlowestSize < 1e5) {
				t.Errorf("got %v, want %v: %d values compared, %d slowest", found.Verdict, c.want, report.Compared,
					report.SlowestSize)
			}
		})
	}
}

func TestOverflowingReferenceBlamesNobody(t *testing.T) {
	judgetest.Need(t, "c")
	p := judgetest.Problem(t, map[string]string{
		"problem.toml": "time_limit = '1s'\nmemory_limit = '256MiB'\nreference = 'brute.c'\n" +
			"[input]\nformat = 'n'\nconstraints = ['1 <= n <= 60']",
		"brute.c": "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", 1 << n); }",
	})
	for code, wrong := range map[string]bool{
		"print(2 ** int(input()))":                    false,
		"n = int(input())\nprint(2 ** n + (n == 25))": true,
	} {
		report := must(search(t, p, judgetest.Code(t, "p.py", code), 0, 300))
		if (report.Counterexample != nil) != wrong || !wrong && report.ReferenceFailure == nil {
			t.Errorf("%s\ngave %+v", code, report)
		}
	}
}

// The bug needs a "Yes", which chance all but never gives, together with a constant of the program's.
func TestRareAnswersAreFollowedUp(t *testing.T) {
	const program = `#include <stdio.h>
		int main() {
			long a[4];
			for (int i = 0; i < 4; i++) scanf("%%ld", a + i);
			puts(a[0] > 1000 && a[1] - a[0] == 1 && a[2] == a[0] %s ? "Yes" : "No");
		}`
	judgetest.Need(t, "c")
	p := judgetest.Problem(t, map[string]string{
		"problem.toml": "time_limit = '1s'\nmemory_limit = '256MiB'\nreference = 'brute.c'\n" +
			"[input]\nformat = 'a[4]'\nconstraints = ['1 <= a <= 1e9']",
		"brute.c": fmt.Sprintf(program, ""),
	})
	source := judgetest.Code(t, "p.c", fmt.Sprintf(program, "&& a[3] != 271828"))
	if report := must(search(t, p, source, 0, 20_000)); report.Counterexample == nil {
		t.Errorf("got %+v", report)
	}
}
