package verdict

import (
	"encoding/json"
	"testing"
)

func TestEqualTotalsAreEqual(t *testing.T) {
	third, tenth := Points(100).Div(3), 0.1
	for name, parts := range map[string][]Score{
		"thirds":             {third, third, third},
		"sixths":             {Points(100).Div(6), Points(500).Div(6)},
		"decimals":           {ScoreOf(0.1), ScoreOf(0.2), ScoreOf(99.7)},
		"written thirds":     {ScoreOf(33.333333), ScoreOf(33.333333), ScoreOf(33.333334)},
		"binary noise":       {ScoreOf(tenth + 0.2), ScoreOf(99.7)},
		"a testlib fraction": {ScoreOf(0.3333333333).Mul(Points(100)), third, third},
		"rounded thirds":     {ScoreOf(33.333333).Unrounded(), third, third},
	} {
		if total := Sum(parts); !total.Equal(Points(100)) {
			t.Errorf("%s come to %v", name, total.rat())
		}
	}
	if near := ScoreOf(99.9999999); near.Compare(Points(100)) >= 0 {
		t.Error("a score below 100 reaches it")
	}
}

func TestJSONKeepsFractions(t *testing.T) {
	for tests := 1; tests < 1000; tests += 3 {
		for passed := 0; passed <= tests; passed += 1 + tests/9 {
			want, got := Points(70*passed).Div(tests).Add(Points(30).Div(23)), Score{}
			data, _ := json.Marshal(want)
			if err := json.Unmarshal(data, &got); err != nil || !got.Equal(want) {
				t.Fatalf("%v became %s and then %v: %v", want.rat(), data, got.rat(), err)
			}
		}
	}
}

func TestString(t *testing.T) {
	for want, s := range map[string]Score{
		"0": {}, "100": Points(100), "66.67": Points(200).Div(3), "12.5": ScoreOf(12.5), "1.01": ScoreOf(1.005),
		"10": ScoreOf(10.001),
	} {
		if s.String() != want {
			t.Errorf("got %v, want %s", s, want)
		}
	}
}
