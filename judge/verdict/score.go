package verdict

import (
	"cmp"
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A Score is an exact number of points, so that three thirds tie with a whole
// in whatever order they are added. The zero value is no points.
type Score struct {
	_        [0]func() // == would compare pointers
	whole    int64     // the value, unless there is a fraction; most scores then need no allocation
	fraction *big.Rat  // never changed
}

// Points returns a whole score.
func Points(n int) Score { return Score{whole: int64(n)} }

// ScoreOf returns the score that a finite number stands for: the decimal as it
// is written, or the plain fraction that nine or more places spell out, as 0.333333333 does.
func ScoreOf(x float64) Score {
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return Score{whole: int64(x)}
	}
	written := strconv.FormatFloat(x, 'f', -1, 64)
	decimal, _ := new(big.Rat).SetString(written)
	_, digits, _ := strings.Cut(written, ".")
	if len(digits) < 9 {
		return fromRat(decimal)
	}
	const noise = 4e-15 // of a few operations on float64
	tolerance := max(0.5*math.Pow10(-len(digits)), noise*math.Abs(x))
	return fromRat(decimal).simplest(tolerance, math.Pow10(len(digits)/2-1))
}

// Unrounded returns the fraction of up to 1,000 parts that gives s when rounded to six places, or else s.
func (s Score) Unrounded() Score { return s.simplest(0.500001e-6, 1000) }

// simplest returns the first convergent of s's continued fraction that is
// within tolerance of it, or s if that has a denominator above the limit.
func (s Score) simplest(tolerance, limit float64) Score {
	x := s.Float()
	a, b := new(big.Int).Set(s.rat().Num()), new(big.Int).Set(s.rat().Denom())
	p, q, lastP, lastQ := 1.0, 0.0, 0.0, 1.0
	for b.Sign() != 0 {
		quotient, rest := new(big.Int).DivMod(a, b, new(big.Int))
		term, _ := quotient.Float64()
		a, b, p, q, lastP, lastQ = b, rest, term*p+lastP, term*q+lastQ, p, q
		if q > limit || max(p, q) > 1<<53 {
			break
		} else if math.Abs(p/q-x) <= tolerance {
			return fromRat(big.NewRat(int64(p), int64(q)))
		}
	}
	return s
}

func fromRat(r *big.Rat) Score {
	if r.IsInt() && r.Num().BitLen() <= 53 {
		return Score{whole: r.Num().Int64()}
	}
	return Score{fraction: r}
}

func (s Score) rat() *big.Rat {
	if s.fraction != nil {
		return s.fraction
	}
	return big.NewRat(s.whole, 1)
}

// Add returns s + t.
func (s Score) Add(t Score) Score {
	if s.fraction == nil && t.fraction == nil {
		return Score{whole: s.whole + t.whole}
	}
	return fromRat(new(big.Rat).Add(s.rat(), t.rat()))
}

// Sum adds up scores.
func Sum(scores []Score) (total Score) {
	for _, s := range scores {
		total = total.Add(s)
	}
	return total
}

// Mul returns s times a share.
func (s Score) Mul(share Score) Score { return fromRat(new(big.Rat).Mul(s.rat(), share.rat())) }

// Div returns one of n equal parts of s.
func (s Score) Div(n int) Score { return s.Mul(fromRat(big.NewRat(1, int64(n)))) }

// Compare returns -1, 0 or 1 as s is below, equal to or above t.
func (s Score) Compare(t Score) int {
	if s.fraction == nil && t.fraction == nil {
		return cmp.Compare(s.whole, t.whole)
	}
	return s.rat().Cmp(t.rat())
}

// Equal reports whether the scores are exactly the same.
func (s Score) Equal(t Score) bool { return s.Compare(t) == 0 }

// IsZero reports whether there are no points.
func (s Score) IsZero() bool { return s.whole == 0 && s.fraction == nil }

// Max returns the higher score.
func Max(s, t Score) Score {
	if s.Compare(t) < 0 {
		return t
	}
	return s
}

// Float returns the nearest float64, for drawing and for other systems' files.
func (s Score) Float() float64 {
	if s.fraction == nil {
		return float64(s.whole)
	}
	x, _ := s.fraction.Float64()
	return x
}

// String writes the score to at most two places.
func (s Score) String() string {
	if s.fraction == nil {
		return strconv.FormatInt(s.whole, 10)
	}
	return strings.TrimSuffix(strings.TrimRight(s.fraction.FloatString(2), "0"), ".")
}

// MarshalJSON writes a number with enough places for [ScoreOf] to find the fraction again.
func (s Score) MarshalJSON() ([]byte, error) { return json.Marshal(s.Float()) }

// UnmarshalJSON reads a number.
func (s *Score) UnmarshalJSON(data []byte) error {
	var x float64
	err := json.Unmarshal(data, &x)
	*s = ScoreOf(x)
	return err
}
