package main

import (
	"github.com/spf13/cobra"

	"grader/judge/problem/importer"
	"grader/judge/server/companion"
)

func (a *app) listenCommand() *cobra.Command {
	receiver := &companion.Receiver{Dir: ".", Received: a.received, Failed: func(err error) { a.complain(err) }}
	var port uint16
	cmd := &cobra.Command{
		Use:   "listen [DIR]",
		Short: "Receive problems from the browser extension Competitive Companion",
		Args:  arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				receiver.Dir = args[0]
			}
			var ports []uint16
			if cmd.Flags().Changed("port") {
				ports = []uint16{port}
			}
			socket, err := companion.Listen(ports...)
			if err != nil {
				return err
			}
			a.out.printf("Listening on %s. Press Competitive Companion's button on a problem's page.\n", socket.Addr())
			return receiver.Serve(cmd.Context(), socket)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on `PORT` (default: the first of the extension's that is free)")
	cmd.Flags().BoolVar(&receiver.Once, "once", false, "stop after one problem, or one contest's")
	return cmd
}

func (a *app) received(c importer.Clipping, dir string, known bool) {
	if known {
		a.out.printf("\n%s is in %s already\n", printable(c.Name), printable(dir))
		return
	}
	a.out.printf("\n%s  %s\n", a.out.bold(printable(c.Name)), plural(len(c.Tests), "sample"))
	a.out.command("grader", "check", dir, "FILE")
}
