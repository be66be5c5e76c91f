package main

import "github.com/spf13/cobra"

func (a *app) packageCommands() []*cobra.Command { return nil }
