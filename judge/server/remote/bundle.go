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
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"grader/judge/cache"
	"grader/judge/problem"
	"grader/judge/problem/importer"
)

// A bundle is a zip of as much of a problem as judging needs. Its file has no
// name, and goes when it is no longer reachable.
type bundle struct {
	hash string
	zip  *io.SectionReader
}

func pack(p *problem.Problem, kept cache.Cache) (*bundle, error) {
	names, err := p.JudgingFiles()
	if err != nil {
		return nil, err
	}
	settings, err := p.TOML()
	if err != nil {
		return nil, err
	}
	file, err := kept.Scratch()
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	archive := zip.NewWriter(io.MultiWriter(file, hash))
	add := func(name string, from io.Reader) error {
		to, err := archive.Create(name)
		if err == nil {
			_, err = io.Copy(to, from)
		}
		return err
	}
	err = add(problem.SettingsFile, bytes.NewReader(settings))
	for _, name := range names {
		if err == nil {
			var from io.ReadCloser
			if from, err = p.Files.Open(name); err == nil {
				err = errors.Join(add(name, from), from.Close())
			}
		}
	}
	if err = errors.Join(err, archive.Close()); err != nil {
		file.Close()
		return nil, err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	return &bundle{hex.EncodeToString(hash.Sum(nil)), io.NewSectionReader(file, 0, size)}, err
}

// send does nothing if the store has the bundle already.
func (l *Link) send(ctx context.Context, b *bundle) error {
	store, err := l.js.ObjectStore(ctx, problemStore)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		store, err = l.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: problemStore, TTL: keep, Replicas: l.replicas()})
	}
	if err != nil {
		return err
	}
	if _, err := store.GetInfo(ctx, b.hash); !errors.Is(err, jetstream.ErrObjectNotFound) {
		return err
	}
	ctx, cancel := transfer(ctx, b.zip.Size())
	defer cancel()
	_, err = store.Put(ctx, jetstream.ObjectMeta{Name: b.hash}, io.NewSectionReader(b.zip, 0, b.zip.Size()))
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
	return context.WithTimeout(ctx, patience+time.Duration(size/leastRate)*time.Second)
}
