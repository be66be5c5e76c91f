package stress

import (
	"hash/maphash"
	"maps"

	"grader/judge/text"
)

// ExactlyCounted is the number of distinct inputs up to which their count is exact.
const ExactlyCounted = 1 << 16

// A distinct counts different inputs in bounded memory. Past [ExactlyCounted]
// it keeps only the hashes whose low bits are zero, as a sample.
type distinct struct {
	seed   maphash.Seed
	hashes map[uint64]struct{}
	mask   uint64
}

func (d *distinct) add(in []byte) {
	if d.hashes == nil {
		d.seed, d.hashes = maphash.MakeSeed(), map[uint64]struct{}{}
	}
	if hash := maphash.Bytes(d.seed, in); hash&d.mask == 0 {
		d.hashes[hash] = struct{}{}
	}
	if len(d.hashes) > ExactlyCounted {
		d.mask = d.mask<<1 | 1
		maps.DeleteFunc(d.hashes, func(hash uint64, _ struct{}) bool { return hash&d.mask != 0 })
	}
}

func (d *distinct) count() int { return len(d.hashes) * int(d.mask+1) }

// checkVariety refuses to call a search a pass if it kept repeating a few
// inputs, unless they are all that there are, or all that the reference can answer.
func (s *search) checkVariety() error {
	const few = 30
	if s.Distinct >= few || 2*s.Distinct > s.Report.Cases || s.Unanswered > s.Distinct {
		return nil
	}
	if s.generator != nil {
		// What a validator program rules out cannot be counted, but has been tried.
		all, exact := s.generator.Count(s.Report.Cases)
		if exact && (all <= s.Distinct || s.task.Problem.Validator != "" && s.Generator == "") {
			return nil
		}
	}
	fault := text.Faultf("only %d of the %d cases were different, which is too few to pass on", s.Distinct,
		s.Report.Cases)
	if s.generator == nil || s.Generator != "" {
		return fault.WithHint("the generator must print a case that follows from its argument, the seed; " +
			"if these are all the legal inputs, show that with --input and --where")
	}
	return fault.WithHint("the constraints are rarely met by chance; loosen them, or make the cases with --gen FILE")
}
