package sandbox

import (
	"os"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A run passes control between the owner, the helper and the program several
// times. Left alone, the kernel wakes each on whichever core is idle, which
// costs a third as much again as a tiny run itself. So while a box's runs are
// quick, all three keep to one core. A run that lasts is set free again.
const quick = 3 * time.Millisecond

// cores are the ones that this process may use.
type cores struct {
	All  unix.CPUSet
	each []int
}

func allowedCores() (c cores, err error) {
	err = unix.SchedGetaffinity(0, &c.All)
	for i := 0; len(c.each) < c.All.Count(); i++ {
		if c.All.IsSet(i) {
			c.each = append(c.each, i)
		}
	}
	return c, err
}

// ofWorker starts from a different core in each process, so that two graders seldom meet.
func (c cores) ofWorker(worker int) int { return c.each[(os.Getpid()+worker)%len(c.each)] }

// keepTo holds the calling goroutine on one core until release. One that is
// there already tends to stay, as the other cores are busy with their own workers.
func (c cores) keepTo(core int) (release func()) {
	var current uint32
	if unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0); int(current) == core {
		return func() {}
	}
	runtime.LockOSThread()
	var one unix.CPUSet
	one.Set(core)
	unix.SchedSetaffinity(0, &one)
	return func() {
		unix.SchedSetaffinity(0, &c.All)
		runtime.UnlockOSThread()
	}
}

// place moves a task to one core, or to all if core is negative. Placing is
// only for speed, so a failure is no matter.
func (h *helper) place(tid, core int) {
	set := h.Cores.All
	if core >= 0 {
		set.Zero()
		set.Set(core)
	}
	unix.RawSyscall6(unix.SYS_SCHED_SETAFFINITY, uintptr(tid), unsafe.Sizeof(set), uintptr(unsafe.Pointer(&set)), 0, 0,
		h.key)
}

// moveTo places the helper and the original, from which programs inherit their place.
func (h *helper) moveTo(core int) {
	if core != h.core {
		h.core = core
		if h.place(0, core); h.original != nil {
			h.place(h.original.pid, core)
		}
	}
}

// setFree lets a run that is not quick use any core.
func (r *run) setFree() {
	if r.core >= 0 && time.Since(r.start) > quick {
		r.moveTo(-1)
		for tid := range r.tasks {
			r.place(tid, -1)
		}
	}
}
