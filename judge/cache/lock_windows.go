package cache

import "os"

// Windows cannot lock a folder. No program runs there, so nothing is built
// concurrently.
func tryLock(*os.File, bool) (bool, error) { return true, nil }
