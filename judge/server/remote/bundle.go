package remote

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"grader/judge"
	"grader/judge/cache"
	"grader/judge/problem"
	"grader/judge/problem/importer"
)

// A bundle is a zip of as much of a problem as judging needs. It is written when it is first sent.
type bundle struct {
	task  *judge.Task
	needs []string // the languages of the problem's own programs

	mu      sync.Mutex
	file    *os.File // has no name, so closing it frees its space
	hash    string
	checked time.Time // when the store last had it
}

// bundle returns that of a task.
func (d *Dispatcher) bundle(task *judge.Task) *bundle {
	if known, ok := d.bundles.Load(task); ok {
		return known.(*bundle)
	}
	b := &bundle{task: task}
	for _, file := range task.Problem.JudgingPrograms() {
		source, _ := task.Problem.Source(file)
		if l, err := task.Languages.Of(source); err == nil {
			b.needs = append(b.needs, l.ID)
		}
	}
	known, _ := d.bundles.LoadOrStore(task, b)
	return known.(*bundle)
}

// closeBundles closes all of them, or only those whose tasks a rejudge has closed.
func (d *Dispatcher) closeBundles(all bool) {
	for _, value := range d.bundles.Range {
		b := value.(*bundle)
		if !all && b.task.Hold() {
			b.task.Close()
			continue
		}
		d.bundles.Delete(b.task)
		b.mu.Lock()
		b.file.Close()
		b.mu.Unlock()
	}
}

// send returns the hash under which the store holds the bundle.
func (b *bundle) send(ctx context.Context, l *Link) (hash string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.file == nil {
		file, err := b.task.Cache.Scratch()
		if err != nil {
			return "", err
		}
		sum := sha256.New()
		if err := pack(b.task.Problem, io.MultiWriter(file, sum)); err != nil {
			file.Close()
			return "", err
		}
		b.file, b.hash = file, hex.EncodeToString(sum.Sum(nil))
	}
	if time.Since(b.checked) > interval {
		if err := l.upload(ctx, b.hash, b.file); err != nil {
			return "", err
		}
		b.checked = time.Now()
	}
	return b.hash, nil
}

func pack(p *problem.Problem, w io.Writer) error {
	names, err := p.JudgingFiles()
	if err != nil {
		return err
	}
	settings, err := p.TOML()
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	add := func(name string, from io.Reader) error {
		to, err := archive.Create(name)
		if err == nil {
			_, err = io.Copy(to, from)
		}
		return err
	}
	if err := add(problem.SettingsFile, bytes.NewReader(settings)); err != nil {
		return err
	}
	for _, name := range names {
		from, err := p.Files.Open(name)
		if err != nil {
			return err
		}
		if err := errors.Join(add(name, from), from.Close()); err != nil {
			return err
		}
	}
	return archive.Close()
}

// upload does nothing if the store has the hash already.
func (l *Link) upload(ctx context.Context, hash string, file *os.File) error {
	store, err := l.js.ObjectStore(ctx, problemStore)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		config := jetstream.ObjectStoreConfig{Bucket: problemStore, TTL: retention, Replicas: l.replicas()}
		store, err = l.js.CreateObjectStore(ctx, config)
	}
	if err != nil {
		return err
	}
	if _, err := store.GetInfo(ctx, hash); !errors.Is(err, jetstream.ErrObjectNotFound) {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	ctx, cancel := transfer(ctx, info.Size())
	defer cancel()
	_, err = store.Put(ctx, jetstream.ObjectMeta{Name: hash}, io.NewSectionReader(file, 0, info.Size()))
	return err
}

// errUnfetched is the fault of NATS or of the network, and not of the job.
var errUnfetched = errors.New("the problem could not be fetched")

// fetch opens the problem with a hash, which it downloads only the first time.
func (l *Link) fetch(ctx context.Context, hash string, kept cache.Cache) (*problem.Problem, error) {
	const name = "problem.zip"
	entry, err := kept.Get(ctx, cache.Key("bundle", hash), func(dir string) error {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		if err = l.download(ctx, hash, file); err != nil {
			err = fmt.Errorf("%w: %w", errUnfetched, err)
		}
		return errors.Join(err, file.Close())
	})
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	pkg, err := importer.Open(ctx, filepath.Join(entry.Dir, name), kept)
	if err != nil {
		return nil, err
	}
	return pkg.Problem, nil
}

func (l *Link) download(ctx context.Context, hash string, to io.Writer) error {
	store, err := l.js.ObjectStore(ctx, problemStore)
	if err != nil {
		return err
	}
	info, err := store.GetInfo(ctx, hash)
	if err != nil {
		return err
	}
	ctx, cancel := transfer(ctx, int64(info.Size))
	defer cancel()
	from, err := store.Get(ctx, hash)
	if err != nil {
		return err
	}
	defer from.Close()
	sum := sha256.New()
	if _, err = io.Copy(io.MultiWriter(to, sum), from); err == nil && hex.EncodeToString(sum.Sum(nil)) != hash {
		return errors.New("its contents do not match its hash")
	}
	return err
}

// transfer allows for a whole room that shares one slow network.
func transfer(ctx context.Context, size int64) (context.Context, context.CancelFunc) {
	const leastRate = 128 << 10 // bytes a second
	return context.WithTimeout(ctx, timeout+time.Duration(size/leastRate)*time.Second)
}
