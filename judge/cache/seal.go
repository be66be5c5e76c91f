package cache

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Beside an entry's contents lie two files. The checksum is of all their bytes.
// The stamp is of their sizes and times and of the machine's boot, and spares
// reading them while nothing can have happened to them.
const (
	checksumFile = "checksum"
	stampFile    = "stamp"
)

// seal records the state of the contents in dir.
func seal(home, dir string) error {
	sum, errSum := checksum(dir)
	now, errStamp := stamp(dir)
	return errors.Join(errSum, errStamp,
		os.WriteFile(filepath.Join(home, checksumFile), []byte(sum), 0o600),
		os.WriteFile(filepath.Join(home, stampFile), []byte(now), 0o600))
}

// intact reports whether an entry's contents are as they were sealed.
func intact(home string) bool {
	recorded := func(file string) string {
		data, _ := os.ReadFile(filepath.Join(home, file))
		return string(data)
	}
	dir := filepath.Join(home, "data")
	now, err := stamp(dir)
	if err != nil || now == recorded(stampFile) {
		return err == nil
	}
	if sum, err := checksum(dir); err != nil || sum != recorded(checksumFile) {
		return false
	}
	os.WriteFile(filepath.Join(home, stampFile), []byte(now), 0o600)
	return true
}

func stamp(dir string) (string, error) {
	// A power cut can leave a file its size and time, and lose its bytes.
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	sum, err := summarise(dir, func(sum io.Writer, path string) error {
		_, err := io.WriteString(sum, state(path))
		return err
	})
	return string(boot) + sum, err
}

func checksum(dir string) (string, error) {
	buffer := make([]byte, 128<<10)
	return summarise(dir, func(sum io.Writer, path string) error {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		_, err = io.CopyBuffer(sum, struct{ io.Reader }{f}, buffer)
		return err
	})
}

// summarise hashes the names beneath dir, and what add writes for each file.
func summarise(dir string, add func(sum io.Writer, path string) error) (string, error) {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		fmt.Fprintln(sum, path[len(dir):])
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		return add(sum, path)
	})
	return fmt.Sprint(sum.Sum32()), err
}

// state changes whenever a file does. It is empty if there is none.
func state(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())
}
