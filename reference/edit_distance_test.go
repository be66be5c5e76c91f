package reference

import "testing"

// The brute force is a breadth-first search that makes the edits one by one.
func TestEditDistanceAgreesWithBruteForceOnAllShortWords(t *testing.T) {
	const letters, longest = "abc", 4
	edits := func(from string) map[string]int {
		steps := map[string]int{from: 0}
		for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
			word := queue[0]
			for i := range len(word) + 1 {
				after := word[min(i+1, len(word)):]
				for _, letter := range letters {
					start := word[:i] + string(letter)
					for _, edited := range []string{word[:i] + after, start + after, start + word[i:]} {
						if _, seen := steps[edited]; !seen && len(edited) <= longest {
							steps[edited], queue = steps[word]+1, append(queue, edited)
						}
					}
				}
			}
		}
		return steps
	}
	for a := range edits("") {
		for b, want := range edits(a) {
			if got := EditDistance(a, b); got != want {
				t.Fatalf("EditDistance(%q, %q) = %d, want %d", a, b, got, want)
			}
		}
	}
}
