package sandbox

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// fewFiles is how many files a program that may not start children can have
// open. Pipes hold memory that nobody counts.
const fewFiles = 64

// ulimitFlags gives the shell's flag for each inherited limit that can fail a right program.
func ulimitFlags() map[int]string {
	return map[int]string{
		unix.RLIMIT_STACK: "-s", unix.RLIMIT_AS: "-v", unix.RLIMIT_DATA: "-d", unix.RLIMIT_FSIZE: "-f",
		unix.RLIMIT_NOFILE: "-n", unix.RLIMIT_NPROC: "-u", unix.RLIMIT_CPU: "-t",
	}
}

// liftLimits raises the limits that this process inherited as far as it may.
// Only root may raise a hard limit, so a failure is no matter.
func liftLimits() {
	for resource := range ulimitFlags() {
		var limit unix.Rlimit
		unix.Getrlimit(resource, &limit)
		wanted := uint64(unix.RLIM_INFINITY)
		if resource == unix.RLIMIT_NOFILE {
			wanted = max(limit.Max, 1<<16)
		}
		for _, ceiling := range []uint64{limit.Max, wanted} {
			limit.Max = ceiling
			if resource != unix.RLIMIT_STACK { // each run gets its own stack
				limit.Cur = ceiling
			}
			unix.Setrlimit(resource, &limit)
		}
	}
}

func (h *helper) readCeilings() error {
	h.ceilings = map[int]uint64{}
	for resource := range ulimitFlags() {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil {
			return err
		}
		h.ceilings[resource] = limit.Max
	}
	return nil
}

// machineFault returns an error if a failed run may be the machine's fault
// rather than the program's.
func (r *run) machineFault() error {
	if r.Succeeded() || r.Exceeded != 0 || r.Memory > r.limits.Memory {
		return nil
	}
	// Runtimes reserve far more addresses than they use.
	addresses := 4<<30 + 4*r.limits.Memory
	needs := map[int]int64{
		unix.RLIMIT_AS: addresses, unix.RLIMIT_DATA: addresses,
		unix.RLIMIT_NOFILE: fewFiles, unix.RLIMIT_NPROC: 4 * MaxTasks,
	}
	if r.StackOverflow {
		needs[unix.RLIMIT_STACK] = r.limits.Memory
	}
	if r.fileTooLarge {
		needs[unix.RLIMIT_FSIZE] = r.limits.Output
	}
	if r.killed {
		needs[unix.RLIMIT_CPU] = 1 + int64(r.limits.CPU.Seconds())
	}
	for resource, need := range needs {
		if r.ceilings[resource] < uint64(need) {
			return fmt.Errorf("it failed, and the grader was started under a hard `ulimit %s` too low to judge it; "+
				"start the grader without that limit", ulimitFlags()[resource])
		}
	}
	if r.killed {
		return fmt.Errorf("it was killed from outside; is the machine out of memory?")
	}
	var disk unix.Statfs_t
	if !r.Layers.Namespaces && unix.Statfs(".", &disk) == nil && disk.Bavail*uint64(disk.Bsize) < 1<<20 {
		return fmt.Errorf("it failed, and %s is full", r.TempDir)
	}
	return nil
}
