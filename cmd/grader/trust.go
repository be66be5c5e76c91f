package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"grader/judge/cache"
	"grader/judge/problem"
	"grader/judge/text"
)

func (a *app) trustCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "trust",
		Short: "Let this folder's judge.toml, as it is now, choose tools and what programs may read",
		Args:  arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			data, err := a.readFile(a.configPath(), text.MaxSettings)
			if err != nil {
				return err
			}
			record, err := trustRecord(a.configPath())
			if err != nil {
				return text.Faultf("there is nowhere to note that: %v", err).WithHint("name the file with --config")
			}
			if err = writeData(record, problem.Bytes([]byte(cache.Key(string(data))))); err == nil {
				a.out.printf("%s is trusted until it changes\n", printable(a.configPath()))
			}
			return err
		},
	}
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
