package account

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"grader/judge/text"
)

// A Rate, written like "10/1m", allows Count at once and regains them over Per.
type Rate struct {
	Count int
	Per   time.Duration
}

// UnmarshalText reads a rate.
func (r *Rate) UnmarshalText(data []byte) (err error) {
	count, per, _ := strings.Cut(string(data), "/")
	r.Count, err = strconv.Atoi(strings.TrimSpace(count))
	if err != nil || r.Count < 1 || (*text.Duration)(&r.Per).UnmarshalText([]byte(per)) != nil {
		return fmt.Errorf(`%q is not a rate such as "10/1m"`, data)
	}
	return nil
}

// An Allowance is what is left of a rate.
type Allowance struct{ *rate.Limiter }

// Allowance returns a full one.
func (r Rate) Allowance() Allowance {
	return Allowance{rate.NewLimiter(rate.Limit(float64(r.Count)/r.Per.Seconds()), r.Count)}
}

// Delay is how long a spent allowance takes to allow one more, in whole seconds.
func (a Allowance) Delay() time.Duration {
	return time.Duration(max(1, math.Ceil((1-a.Tokens())/float64(a.Limit())))) * time.Second
}
