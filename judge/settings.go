package judge

import (
	"cmp"
	"os"
	"path/filepath"

	"grader/judge/cache"
	"grader/judge/language"
	"grader/judge/text"
)

// Settings are the parts of judge.toml that concern judging.
type Settings struct {
	Jobs       int            `toml:"jobs"` // runs at once; 0 is one for each core, which is also the most
	CacheDir   string         `toml:"cache_dir"`
	CacheLimit text.Size      `toml:"cache_limit"`
	Sandbox    Layers         `toml:"sandbox"`
	Languages  language.Table `toml:"languages"`
}

// Privileged returns a key that is set and takes effect outside the sandbox, or
// "" if there is none. With no sandbox, all that a language says does.
func (s Settings) Privileged(noSandbox bool) string {
	for _, id := range s.Languages.IDs() {
		switch l := s.Languages[id]; {
		case noSandbox:
			return "languages." + id
		case l.Tools != nil:
			return "languages." + id + ".tools"
		case l.Locate != nil || l.Located != "":
			return "languages." + id + ".locate"
		case l.Reads != nil:
			return "languages." + id + ".reads"
		}
	}
	switch {
	case s.CacheDir != "":
		return "cache_dir"
	case s.Sandbox != Layers{}:
		return "sandbox"
	}
	return ""
}

// Layers turns a layer of the sandbox off. Each is on unless set to false.
type Layers struct {
	Landlock   *bool `toml:"landlock"`
	Namespaces *bool `toml:"namespaces"`
}

// Cache returns the cache: the folder grader in CacheDir, or else in the user's cache.
func (s Settings) Cache() (cache.Cache, error) {
	dir, err := filepath.Abs(s.CacheDir)
	if s.CacheDir == "" {
		dir, err = os.UserCacheDir()
	}
	if err != nil {
		return cache.Cache{}, text.Faultf("there is no folder for the cache: %v", err).WithHint("set XDG_CACHE_HOME")
	}
	return cache.Cache{Dir: filepath.Join(dir, "grader"), Limit: int64(cmp.Or(s.CacheLimit, 2*text.GiB))}, nil
}
