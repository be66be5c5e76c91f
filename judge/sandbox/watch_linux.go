package sandbox

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// watch stops the run if it has passed a limit or its owner has gone.
func (r *run) watch() {
	// A long gap means that the helper was held up, and with it a program that waits for it.
	now := time.Now()
	r.elapsed += min(now.Sub(r.watched), 3*tick)
	r.watched = now
	r.watches++
	r.setFree()
	cpu, memory, seen := r.CPU, int64(0), map[int64]bool{}
	for tid := range r.tasks {
		status := r.measure(tid)
		process := field(status, "\nTgid:")
		// A thread that has exited shows no memory, though its process lives.
		if resident := kib(status, "\nVmRSS:"); resident > 0 && !seen[process] {
			seen[process] = true
			cpu += cpuTime(int(process))
			// Page tables are not resident memory, but must not grow without end.
			memory += max(resident, kib(status, "\nVmPTE:"))
			if !r.Children {
				break
			}
		}
	}
	r.Memory = max(r.Memory, memory)
	switch {
	case r.Memory > r.limits.Memory:
		r.stop(Memory)
	case cpu > r.limits.CPU:
		r.stop(CPUTime)
	case r.outOfWallTime():
		r.stop(WallTime)
	case !r.Layers.Namespaces && r.watches%4 == 0 && r.outOfSpace():
		r.stop(Output)
	case r.wire.hungUp():
		r.stop(0)
	}
}

// measure notes the peak memory of a task's process and returns its status file.
func (r *run) measure(tid int) []byte {
	status, err := r.readProc(tid, "/status")
	// A thread may vanish unannounced, when another calls exec.
	if vanished := err == unix.ENOENT || err == unix.ESRCH; err != nil && (tid == r.pid || !vanished) {
		r.fail(fmt.Errorf("measuring its memory in /proc: %w", err))
	}
	r.Memory = max(r.Memory, kib(status, "\nVmHWM:"))
	if r.Memory > r.limits.Memory && kib(status, "\nVmStk:") > r.limits.Memory/2 {
		r.StackOverflow = true
	}
	return status
}

// outOfWallTime leaves out the time that tasks stood in line for a core, so
// that a busy machine does not fail a program. The CPU limit bounds what a
// program can gain by crowding the cores itself.
func (r *run) outOfWallTime() bool {
	if r.elapsed-r.Queued <= r.limits.Wall {
		return false
	}
	for tid := range r.tasks {
		r.measureQueue(tid)
	}
	return r.elapsed-r.Queued > r.limits.Wall
}

// shortRun is the time below which waiting for a core is not worth measuring.
const shortRun = 50 * time.Millisecond

// measureQueue adds the time that a task has waited for a core since it was last measured.
func (r *run) measureQueue(tid int) {
	stats, err := r.readProc(tid, "/schedstat")
	if err != nil {
		return // the kernel keeps no such figure
	}
	if r.queued == nil {
		r.queued = map[int]time.Duration{}
	}
	queued := time.Duration(field(stats, " "))
	r.Queued += max(0, queued-r.queued[tid])
	r.queued[tid] = queued
}

// outOfSpace stands in for the size of a tmpfs where nothing can be mounted. It
// adds up the working directory and the files that were deleted while open.
func (r *run) outOfSpace() bool {
	var files, size int64
	var dir unix.Stat_t
	unix.Stat(".", &dir)
	filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		if files++; files > maxFiles {
			return fs.SkipAll
		}
		return nil
	})
	descriptors, _ := filepath.Glob("/proc/" + strconv.Itoa(r.pid) + "/fd/*")
	for _, path := range descriptors {
		var stat syscall.Stat_t
		if syscall.Stat(path, &stat) == nil && stat.Nlink == 0 && stat.Dev == dir.Dev {
			size += stat.Size
		}
	}
	return size > r.Space || files > maxFiles
}

// readProc returns one of a task's files, valid until the next call.
func (h *helper) readProc(tid int, name string) ([]byte, error) {
	fd, err := unix.Open("/proc/"+strconv.Itoa(tid)+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	for {
		n, err := unix.Pread(fd, h.buffer, 0)
		if n < len(h.buffer) {
			return h.buffer[:max(n, 0)], err
		}
		h.buffer = make([]byte, 2*n) // the list of groups alone may be hundreds of KiB
	}
}

// field returns the number after label, or 0.
func field(text []byte, label string) int64 {
	_, rest, _ := bytes.Cut(text, []byte(label))
	for word := range bytes.FieldsSeq(rest) {
		n, _ := strconv.ParseInt(string(word), 10, 64)
		return n
	}
	return 0
}

func kib(status []byte, label string) int64 { return field(status, label) << 10 }

// cpuTime reads the clock that clock_getcpuclockid(3) would name.
func cpuTime(pid int) time.Duration {
	const scheduler = 2 // CPUCLOCK_SCHED
	var now unix.Timespec
	unix.ClockGettime(int32(^pid<<3|scheduler), &now)
	return time.Duration(now.Nano())
}
