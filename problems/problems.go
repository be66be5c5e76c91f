// Package problems holds the built-in problems, one folder each.
package problems

import "embed"

// Files has a folder for each problem.
//
//go:embed all:*/*
var Files embed.FS
