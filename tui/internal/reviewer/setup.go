package reviewer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/app/config"
	"ripple/llm"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// ready reports whether a model can be asked. If none is named, it offers the set-up.
func (m *Model) ready() bool {
	err := m.change.Session().Reviewer(m.settings).Ready()
	if errors.Is(err, llm.ErrNoModel) {
		m.offerProviders()
		return false
	}
	return !m.screen.Failed(err)
}

func (m *Model) offerProviders() {
	var usable, lacking []picker.Item
	for _, choice := range llm.Choices(m.settings.Model) {
		item := picker.Item{Text: choice.Title, Choose: intent.ChooseProvider{Name: choice.Title}}
		switch {
		case choice.Lacks != "":
			item.Detail = ui.Line{ui.Muted.Text("needs " + choice.Lacks)}
			lacking = append(lacking, item)
			continue
		case choice.Command != "":
			item.Detail, item.Choose = ui.Line{ui.Warning.Text("code goes to this agent's service")}, intent.ChooseModel{Name: choice.Command}
		case choice.Host != "":
			item.Detail = ui.Line{ui.Warning.Text("code goes to " + choice.Host)}
		default: // first, so that Enter alone sends nothing away
			item.Detail = ui.Line{ui.Good.Text("on this machine")}
			usable = slices.Insert(usable, 0, item)
			continue
		}
		usable = append(usable, item)
	}
	list := picker.New("No model is named. Choose one, or type PROVIDER/NAME", append(usable, lacking...), 0)
	list.Typed = func(name string) picker.Item { return modelItem(name, name) }
	m.screen.OpenDialog(list)
}

func modelItem(text, name string) picker.Item {
	return picker.Item{Text: text, Choose: intent.ChooseModel{Name: strings.TrimSpace(name)}}
}

// ChooseProvider goes on to the provider's models.
func (m *Model) ChooseProvider(provider string) {
	endpoint := m.settings.Model
	jobs.Queue(m.jobs, func(ctx context.Context) ([]string, error) { return llm.ModelsOf(ctx, endpoint, provider) }, func(names []string, err error) {
		if m.screen.Failed(err) || m.screen.Dialog() != nil {
			return
		}
		var items []picker.Item
		for _, name := range names {
			items = append(items, modelItem(name, provider+"/"+name))
		}
		list := picker.New("Choose a model of "+provider+", or type its name", items, 0)
		list.Typed = func(name string) picker.Item {
			return modelItem(name, provider+"/"+strings.TrimPrefix(name, provider+"/"))
		}
		list.Empty, list.Strict = "Type the model's name.", true
		m.screen.OpenDialog(list)
	})
}

// ChooseModel saves the user's model. It sends nothing, in case the user chose it by mistake.
func (m *Model) ChooseModel(name string) {
	if m.screen.Failed(llm.CheckName(m.settings.Model, name)) || m.screen.Failed(m.settings.SaveModel(name)) {
		return
	}
	m.screen.Say(fmt.Sprintf("%s now reviews with %s. It is saved in %s.", m.screen.Key("review.hunk"), name, config.UserFile()))
}
