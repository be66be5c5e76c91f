package main

import "github.com/spf13/cobra"

func (a *app) contestCommands() []*cobra.Command { return nil }
