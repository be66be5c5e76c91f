package main

import (
	"context"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"grader/judge/text"
)

// watch does work now and again after each change to one of the files, until
// ctx ends. A change cuts short the work that is under way.
func (a *app) watch(ctx context.Context, files []string, work func(context.Context) error) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	watched := map[string]bool{}
	for _, file := range files {
		// Editors save by renaming, so it is the folder that is watched.
		path, err := filepath.EvalSymlinks(file)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err == nil {
			err = watcher.Add(filepath.Dir(path))
		}
		if err != nil {
			return text.Faultf("cannot watch %s: %v", file, err).WithHint("check the path")
		}
		watched[path] = true
	}
	for ctx.Err() == nil {
		round, cancel := context.WithCancel(ctx)
		done := make(chan struct{})
		go func() {
			defer close(done)
			if a.complain(work(round)) != interrupted {
				a.err.printf("\n%s\n\n", a.err.faint("watching for changes; Ctrl-C stops"))
			}
		}()
		awaitChange(ctx, watcher, watched)
		cancel()
		<-done
	}
	return ctx.Err()
}

// awaitChange returns once a watched file has changed and then been left alone
// for long enough to be whole.
func awaitChange(ctx context.Context, watcher *fsnotify.Watcher, watched map[string]bool) {
	var quiet <-chan time.Time
	for {
		select {
		case event := <-watcher.Events:
			if watched[event.Name] && event.Has(fsnotify.Write|fsnotify.Create) {
				quiet = time.After(40 * time.Millisecond)
			}
		case <-watcher.Errors: // events were lost, so assume a change
			return
		case <-quiet:
			return
		case <-ctx.Done():
			return
		}
	}
}
