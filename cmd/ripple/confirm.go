package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// confirm asks whether to send. Input that ends with no answer is an error, so that a script notices.
func confirm(cmd *cobra.Command) (bool, error) {
	fmt.Fprint(cmd.ErrOrStderr(), "Send this? [y/N] ")
	typed := make(chan string, 1)
	go func() { // a read cannot be interrupted
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		typed <- line
	}()
	var line string
	select {
	case line = <-typed:
	case <-cmd.Context().Done():
	}
	switch answer := strings.ToLower(strings.TrimSpace(line)); {
	case line == "":
		fmt.Fprintln(cmd.ErrOrStderr())
		return false, errors.New("nothing was sent, because nobody answered; pass --yes to send without asking")
	case answer == "y" || answer == "yes":
		return true, nil
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Nothing was sent.")
	return false, nil
}
