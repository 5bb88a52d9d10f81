package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ripple/internal/app"
	"ripple/internal/app/config"
	"ripple/internal/data/text"
)

func init() { register(newDoctor) }

type diagnosisJSON struct {
	Part    string     `json:"part"`
	Health  app.Health `json:"status"`
	Message string     `json:"message"`
}

func newDoctor() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [TARGET]",
		Short: "Check the repository, the settings and the model, and say what to fix",
		Long:  "Check the repository, the settings and the model, and say what to fix.\nA named model gets one small request, with no code in it.",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	addModelFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (broken error) {
		var all []diagnosisJSON
		open := func() (*app.Session, error) { return target.load(cmd, args) }
		load := func(session *app.Session) (*config.Config, error) { return readSettings(cmd, session) }
		app.Diagnose(cmd.Context(), open, load, func(d app.Diagnosis) {
			if all = append(all, diagnosisJSON(d)); !*asJSON {
				fmt.Fprintf(cmd.OutOrStdout(), "%-5s  %-10s  %s\n", d.Health, d.Part, text.Line(d.Message))
			}
			if d.Health == app.Broken && broken == nil {
				broken = fmt.Errorf("%s: %s", d.Part, d.Message)
			}
		})
		if *asJSON {
			if err := printJSON(cmd, map[string]any{"version": 1, "checks": all}); err != nil {
				return err
			}
		}
		return broken
	}
	return cmd
}
