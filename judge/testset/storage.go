package testset

import (
	"os"
	"sync"

	"grader/judge/problem"
	"grader/judge/text"
)

const (
	maxHeld   = 24 * text.MiB // in memory, for all sets
	maxStored = 2 * text.GiB  // on disk, for each
)

// A storage keeps a set's generated inputs and answers: in memory while there is room, and then in a file.
type storage struct {
	shared *Resources

	mu         sync.Mutex
	held, size int64
	file       *os.File
}

// keep returns absent data if there is no room at all. It is then made again for each use.
func (s *storage) keep(data []byte) problem.Data {
	size := int64(len(data))
	s.mu.Lock()
	defer s.mu.Unlock()
	if size < 1024 || s.shared.held.Load()+size <= int64(maxHeld) {
		s.held += size
		s.shared.held.Add(size)
		return problem.Bytes(data)
	}
	if s.file == nil {
		s.file, _ = s.shared.Cache.Scratch()
	}
	if s.size+size > int64(maxStored) {
		return problem.Data{}
	} else if _, err := s.file.WriteAt(data, s.size); err != nil {
		return problem.Data{}
	}
	s.size += size
	return problem.Section(s.file, s.size-size, size)
}

func (s *storage) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shared.held.Add(-s.held)
	s.file.Close()
	s.held, s.size, s.file = 0, 0, nil
}
