package export_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"
	"time"

	"grader/judge"
	"grader/judge/cache"
	"grader/judge/judgetest"
	"grader/judge/problem/importer"
	"grader/judge/verdict"
)

// largePackage writes an ICPC package whose tests are half a MiB of numbers each, and their sum.
func largePackage(b *testing.B, tests int) string {
	file := must(os.Create(filepath.Join(b.TempDir(), "sum.zip")))
	archive, random := zip.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	write := func(name string, data []byte) { must(must(archive.Create(name)).Write(data)) }
	write("problem.yaml", []byte("problem_format_version: 2025-09\nlimits: {time_limit: 5}"))
	for i := range tests {
		var in []byte
		var sum int64
		for len(in) < 500<<20/1000 {
			n := random.Int64N(1e9)
			in, sum = append(strconv.AppendInt(in, n, 10), '\n'), sum+n
		}
		write(fmt.Sprintf("data/secret/%04d.in", i), in)
		write(fmt.Sprintf("data/secret/%04d.ans", i), fmt.Appendln(nil, sum))
	}
	if err := errors.Join(archive.Close(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}

// BenchmarkLargePackage opens and judges 1,000 tests of 500 MiB in all. Memory
// is the most that this process holds meanwhile, and is also given for a tenth
// of the tests, to show that it does not grow with them.
func BenchmarkLargePackage(b *testing.B) {
	if _, err := exec.LookPath("unzip"); err != nil {
		b.Skip("unzip is missing")
	}
	solution := judge.Submission{Source: judgetest.Code(b, "sum.c", `#include <stdio.h>
		int main(void) { long long n, sum = 0; while (scanf("%lld", &n) == 1) sum += n; printf("%lld\n", sum); }`)}
	large, tenth := largePackage(b, 1000), largePackage(b, 100)
	open := func(name string, store cache.Cache) *judge.Task {
		task := judgetest.Judge(b, judge.Settings{}).Task(must(importer.Open(b.Context(), name, store)).Problem, 1)
		b.Cleanup(task.Close)
		must(task.Tests(b.Context()))
		return task
	}
	var unzip, first, second, memory, memoryOfTenth float64
	for b.Loop() {
		scratch := b.TempDir()
		store := cache.Cache{Dir: filepath.Join(scratch, "cache"), Limit: 2 << 30}
		command := exec.Command("unzip", "-q", large, "-d", filepath.Join(scratch, "unzip"))
		unzip += seconds(func() { must(command.Output()) })
		first += seconds(func() { open(large, store) })
		second += seconds(func() { open(large, store) })
		judged := func(name string) float64 {
			os.RemoveAll(scratch)
			return peakMiB(func() {
				if result := must(open(name, store).Grade(b.Context(), solution)); result.Verdict != verdict.AC {
					b.Fatal(result.Verdict)
				}
			})
		}
		memoryOfTenth, memory = max(memoryOfTenth, judged(tenth)), max(memory, judged(large))
		os.RemoveAll(scratch)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(unzip/float64(b.N), "unzip-s")
	b.ReportMetric(first/unzip, "first/unzip")
	b.ReportMetric(second/unzip, "second/unzip")
	b.ReportMetric(memory, "MiB-1000-tests")
	b.ReportMetric(memoryOfTenth, "MiB-100-tests")
}

func seconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

// peakMiB samples what the runtime has from the system and has not given back.
func peakMiB(work func()) float64 {
	debug.FreeOSMemory()
	done, peak := make(chan struct{}), make(chan uint64, 1)
	go func() {
		var most uint64
		for {
			var m runtime.MemStats
			runtime.ReadMemStats(&m)
			most = max(most, m.Sys-m.HeapReleased)
			select {
			case <-done:
				peak <- most
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	}()
	work()
	close(done)
	return float64(<-peak) / (1 << 20)
}
