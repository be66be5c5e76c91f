package sandbox

import (
	"bytes"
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
	r.ticks++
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
	case !r.Layers.Namespaces && r.ticks%4 == 0 && r.outOfSpace():
		r.stop(Output)
	case r.wire.hungUp():
		r.stop(0)
	}
}

// measure notes the peak memory of a task's process and returns its status file.
func (r *run) measure(tid int) []byte {
	status := r.readProc(tid, "/status")
	r.Memory = max(r.Memory, kib(status, "\nVmHWM:"))
	if r.Memory > r.limits.Memory && kib(status, "\nVmStk:") > r.limits.Memory/2 {
		r.StackOverflow = true
	}
	return status
}

// outOfWallTime leaves out the time that the main thread stood in line for a
// core, up to a point, so that a busy machine does not fail a program.
func (r *run) outOfWallTime() bool {
	elapsed := time.Since(r.start)
	if elapsed <= r.limits.Wall {
		return false
	}
	queued := time.Duration(field(r.readProc(r.pid, "/schedstat"), " "))
	return elapsed-min(queued, 4*r.limits.Wall) > r.limits.Wall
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

// readProc returns the start of one of a task's files, valid until the next call.
func (h *helper) readProc(tid int, name string) []byte {
	fd, err := unix.Open("/proc/"+strconv.Itoa(tid)+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	n, _ := unix.Read(fd, h.buffer[:])
	return h.buffer[:max(n, 0)]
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
