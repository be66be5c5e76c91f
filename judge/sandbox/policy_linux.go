package sandbox

import (
	"slices"

	"golang.org/x/sys/unix"
)

// policy lists what a program may ask of the kernel. The first rule that
// matches decides. Anything else fails with ENOSYS, which libraries take as
// the sign to use an older call. Left out on purpose:
//
//   - socket, connect, sendmsg: there is no network, and descriptors in flight hide memory
//   - memfd_create, System V IPC, message queues, fallocate, splice: they hide memory
//   - chmod, chown, utimes, xattrs, truncate, inotify: Landlock does not cover them everywhere
//   - symlink, link, mknod: the owner reads the working directory afterwards
//   - setsid, setpgid: a run is killed by its process group
//   - clone3, openat2, io_uring: a filter cannot see their arguments
//   - ptrace, process_vm_readv, pidfd, setpriority, sched_setaffinity: they reach other processes
//   - mount, unshare, bpf, keyctl, perf_event_open and the like: they widen the kernel's surface
func policy(key uint64, children bool) []rule {
	// Every clone is traced, and enters no namespace and no other family.
	const odd = unix.CLONE_UNTRACED | unix.CLONE_PARENT | unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID |
		unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
	const sharedAnonymous = unix.MAP_SHARED | unix.MAP_ANONYMOUS
	fork := refuse(unix.EPERM)
	if children {
		fork = allow
	}
	rules := []rule{
		on(allow, unix.SYS_CLONE, unix.SYS_PTRACE, unix.SYS_KILL, unix.SYS_SETPGID, unix.SYS_SECCOMP,
			unix.SYS_LANDLOCK_RESTRICT_SELF, unix.SYS_SCHED_SETAFFINITY).when(keyed(key)...),

		on(allow, unix.SYS_CLONE).when(bits(0, odd|unix.CLONE_THREAD, unix.CLONE_THREAD)),
		on(fork, unix.SYS_CLONE).when(bits(0, odd, 0)),
		on(fork, legacyForks()...),

		// The helper checks the target, and makes the mapping private.
		on(trace(checkSignal), unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL),
		on(trace(makePrivate), unix.SYS_MMAP).when(bits(3, sharedAnonymous, sharedAnonymous)),

		// Before its third version, Landlock lets a read-only open truncate.
		on(refuse(unix.EACCES), unix.SYS_OPENAT).when(bits(2, unix.O_ACCMODE|unix.O_TRUNC, unix.O_TRUNC)),
		on(refuse(unix.EACCES), unix.SYS_OPENAT).when(bits(2, unix.O_ACCMODE, unix.O_ACCMODE)),
		// The owner must be able to empty any folder. For the same reason there is no umask.
		on(allow, unix.SYS_MKDIRAT).when(bits(2, 0o700, 0o700)),
		// Only its own limits, and not that on CPU time: the kernel would kill it as if from outside.
		on(allow, unix.SYS_PRLIMIT64).when(is(0, 0), is(2, 0), condition{arg: 2, high: true, mask: ^uint32(0)}),
		on(refuse(unix.EPERM), unix.SYS_PRLIMIT64).when(is(1, unix.RLIMIT_CPU)),
		on(refuse(unix.EPERM), unix.SYS_SETRLIMIT).when(is(0, unix.RLIMIT_CPU)),
		on(allow, unix.SYS_PRLIMIT64).when(is(0, 0)),
	}
	// Not F_SETOWN and F_SETLEASE, which send signals, nor F_SETPIPE_SZ.
	harmless := []uint32{unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL}
	for _, command := range harmless {
		rules = append(rules, on(allow, unix.SYS_FCNTL).when(is(1, command)))
	}
	const fionread, fionbio, fionclex, fioclex = 0x541b, 0x5421, 0x5450, 0x5451
	for _, command := range []uint32{fionread, fionbio, fionclex, fioclex} {
		rules = append(rules, on(allow, unix.SYS_IOCTL).when(is(1, command)))
	}
	for _, option := range []uint32{unix.PR_SET_NAME, unix.PR_GET_NAME, unix.PR_GET_DUMPABLE} {
		rules = append(rules, on(allow, unix.SYS_PRCTL).when(is(0, option)))
	}
	// Java and Rust use a connected pair as they would a pipe. It leads nowhere else.
	for _, kind := range []uint32{unix.SOCK_STREAM, unix.SOCK_SEQPACKET} {
		rules = append(rules, on(allow, unix.SYS_SOCKETPAIR).when(is(0, unix.AF_UNIX), bits(1, 0xf, kind)))
	}
	return slices.Concat(rules, legacyRules(), []rule{
		on(refuse(unix.EACCES), unix.SYS_SOCKET),
		on(refuse(unix.EOPNOTSUPP), unix.SYS_FALLOCATE),
		on(refuse(unix.ENOTTY), unix.SYS_IOCTL),
		on(refuse(unix.EINVAL), unix.SYS_FCNTL, unix.SYS_PRCTL),
		on(allow,
			// Descriptors and files.
			unix.SYS_READ, unix.SYS_WRITE, unix.SYS_READV, unix.SYS_WRITEV, unix.SYS_PREAD64, unix.SYS_PWRITE64,
			unix.SYS_PREADV, unix.SYS_PWRITEV, unix.SYS_LSEEK, unix.SYS_OPENAT, unix.SYS_CLOSE, unix.SYS_CLOSE_RANGE,
			unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PIPE2, unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX,
			unix.SYS_STATFS, unix.SYS_FSTATFS, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2, unix.SYS_READLINKAT,
			unix.SYS_GETDENTS64, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_FCHDIR, unix.SYS_UNLINKAT,
			unix.SYS_RENAMEAT, unix.SYS_FTRUNCATE, unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_FADVISE64,
			unix.SYS_FLOCK, unix.SYS_RECVFROM, unix.SYS_RECVMSG,
			// Waiting.
			unix.SYS_PPOLL, unix.SYS_PSELECT6, unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT,
			unix.SYS_EVENTFD2, unix.SYS_FUTEX, unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_SCHED_YIELD,
			unix.SYS_WAIT4, unix.SYS_WAITID, unix.SYS_RESTART_SYSCALL,
			// Memory.
			unix.SYS_BRK, unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE,
			unix.SYS_MINCORE, unix.SYS_MSYNC, unix.SYS_MEMBARRIER,
			// Its own signals and timers.
			unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_RT_SIGPENDING,
			unix.SYS_RT_SIGSUSPEND, unix.SYS_RT_SIGTIMEDWAIT, unix.SYS_SIGALTSTACK,
			unix.SYS_SETITIMER, unix.SYS_GETITIMER,
			// Starting and ending.
			unix.SYS_EXECVE, unix.SYS_EXIT, unix.SYS_EXIT_GROUP, unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST,
			unix.SYS_RSEQ, unix.SYS_SETRLIMIT,
			// Questions.
			unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_GETTIMEOFDAY, unix.SYS_TIMES, unix.SYS_GETRUSAGE,
			unix.SYS_GETRLIMIT, unix.SYS_GETRANDOM, unix.SYS_UNAME, unix.SYS_SYSINFO, unix.SYS_GETCPU,
			unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID, unix.SYS_GETPGID, unix.SYS_GETUID, unix.SYS_GETEUID,
			unix.SYS_GETGID, unix.SYS_GETEGID, unix.SYS_GETRESUID, unix.SYS_GETRESGID, unix.SYS_GETGROUPS,
			unix.SYS_SCHED_GETAFFINITY, unix.SYS_SCHED_GETPARAM, unix.SYS_SCHED_GETSCHEDULER,
			unix.SYS_SCHED_GET_PRIORITY_MIN, unix.SYS_SCHED_GET_PRIORITY_MAX, unix.SYS_GETPRIORITY),
	})
}

// keyed are the conditions that only the helper's calls meet.
func keyed(key uint64) []condition {
	return []condition{is(5, uint32(key)), {arg: 5, high: true, mask: ^uint32(0), value: uint32(key >> 32)}}
}

// recordingPolicy is a second filter, for programs alone, that shows the helper
// each path. A call that either filter refuses is refused.
func recordingPolicy(key uint64) []rule {
	return []rule{
		on(allow, unix.SYS_EXECVE).when(keyed(key)...),
		on(trace(recordPath), append(legacyOpens(), unix.SYS_OPENAT, unix.SYS_EXECVE)...),
	}
}

// What the filter asks of the helper when it stops a call.
const (
	checkSignal = iota + 1
	makePrivate
	recordPath
)
