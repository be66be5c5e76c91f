package workspace

import (
	"context"
	"os"
	"path/filepath"

	"grader/judge/cache"
	"grader/judge/problem"
	"grader/judge/text"
)

// Trust lets a configuration, as it is now, reach outside the sandbox.
func Trust(ctx context.Context, file string) error {
	data, err := text.ReadFile(ctx, file, text.MaxSettings)
	if err != nil {
		return err
	}
	record, err := trustRecord(file)
	if err != nil {
		return text.Faultf("there is nowhere to note that: %v", err).WithHint("name the file with --config")
	}
	return problem.Bytes([]byte(cache.Key(string(data)))).Save(record)
}

// trustRecord is the path of the file that holds the digest of a trusted configuration.
func trustRecord(file string) (string, error) {
	path, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "grader", "trusted", cache.Key(path)), err
}

func trusted(file string, data []byte) bool {
	record, err := trustRecord(file)
	if err != nil {
		return false
	}
	digest, _ := os.ReadFile(record)
	return string(digest) == cache.Key(string(data))
}
