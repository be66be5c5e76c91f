package sandbox

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

func landlockABI() (int, error) {
	abi, _, errno := unix.RawSyscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	switch errno {
	case unix.ENOSYS:
		return 0, errors.New("not in this kernel (it needs Linux 5.13)")
	case unix.EOPNOTSUPP:
		return 0, errors.New("not enabled at boot (see the kernel's lsm= option)")
	}
	return int(abi), asError(errno)
}

// prepareLandlock builds the rules that each child enters just before exec.
// Only file access is left to Landlock: the filter covers sockets and signals
// on every kernel.
func (h *helper) prepareLandlock() error {
	if !h.Layers.Landlock {
		return nil
	}
	abi, err := landlockABI()
	if err != nil {
		return err
	}
	const (
		read    = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
		execute = unix.LANDLOCK_ACCESS_FS_EXECUTE
		write   = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
		manage  = unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_REFER |
			unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR
	)
	// The first version knows the rights up to MAKE_SYM; the next two add one each.
	known := uint64(unix.LANDLOCK_ACCESS_FS_MAKE_SYM)<<min(abi, 3) - 1
	attr := unix.LandlockRulesetAttr{Handled_access_fs: known}
	fd, _, errno := unix.RawSyscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)),
		unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return errno
	}
	h.ruleset = int(fd)

	rules := map[string]uint64{h.dir: read | write | execute | manage}
	for _, path := range h.View.Paths {
		rules[path] = read | execute
	}
	for _, path := range devices() {
		rules[path] = read
	}
	rules["/dev/null"] |= write
	if h.Proc || h.Layers.Namespaces {
		rules["/proc"] = read
	}
	for path, access := range rules {
		if err := h.allow(path, access&known); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func (h *helper) allow(path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &^= unix.LANDLOCK_ACCESS_FS_READ_DIR
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	_, _, errno := unix.RawSyscall6(unix.SYS_LANDLOCK_ADD_RULE, uintptr(h.ruleset),
		unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	return asError(errno)
}
