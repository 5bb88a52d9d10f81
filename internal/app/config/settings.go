package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ripple/internal/data/text"
)

// setting is one row of the table of settings.
type setting struct {
	name string
	// variable is the environment variable that overrides it, if any.
	variable string
	set      func(value any) error
}

func (c *Config) table() []setting {
	return []setting{
		{"model", "RIPPLE_MODEL", wordTo(c.Model.Rename)},
		{"base_url", "RIPPLE_BASE_URL", word(&c.Model.BaseURL)},
		{"api_key", "RIPPLE_API_KEY", wordTo(c.Model.SetKey)},
		{"api_version", "RIPPLE_API_VERSION", word(&c.Model.APIVersion)},
		{"embedding_model", "RIPPLE_EMBEDDING_MODEL", wordTo(c.Embedding.Rename)},
		{"embedding_base_url", "RIPPLE_EMBEDDING_BASE_URL", word(&c.Embedding.BaseURL)},
		{"embedding_api_key", "RIPPLE_EMBEDDING_API_KEY", wordTo(c.Embedding.SetKey)},
		{"context", "", choice(&c.Context, "diff", "graph", "rag", "graph+rag")},
		{"budget", "", number(&c.Budget, 1, 1_000_000)},
		{"reply_tokens", "RIPPLE_REPLY_TOKENS", number(&c.ReplyTokens, 16, 1_000_000)},
		{"verify", "", boolean(&c.Verify)},
		{"tools", "", boolean(&c.Tools)},
		{"parallel", "", number(&c.Parallel, 1, 32)},
		{"timeout", "RIPPLE_TIMEOUT", duration(&c.Timeout)},
		{"rules", "", word(&c.Rules)},
		{withSetting, "", folders(&c.with)},
		{"theme", "RIPPLE_THEME", word(&c.Theme)},
		{"split", "", boolean(&c.Split)},
		{"wrap", "", boolean(&c.Wrap)},
		{"mouse", "", boolean(&c.Mouse)},
		{"checks.off", "", c.checks.turnOff},
		{"checks.ignore", "", appendWords(&c.checks.Ignore)},
	}
}

// settingName returns the name that a key is a spelling of.
func settingName(key string) string { return strings.ToLower(strings.ReplaceAll(key, "-", "_")) }

func (c *Config) apply(e entry) error {
	if namesNeverSend(e.key) {
		return addNeverSend(&c.NeverSend, e)
	}
	if action, ok := strings.CutPrefix(e.key, "keys."); ok {
		return c.bind(action, e)
	}
	if rest, ok := strings.CutPrefix(e.key, "themes."); ok {
		theme, role, ok := strings.Cut(rest, ".")
		if !ok {
			return fmt.Errorf("%s: a theme is a table; put its colours under [themes.NAME]", e.place)
		}
		return c.setColour(theme, role, e)
	}
	name := settingName(e.key)
	var names []string
	for _, s := range c.table() {
		if s.name == name {
			c.places[name] = e.place
			if err := s.set(e.value); err != nil {
				return fmt.Errorf("%s: %s %w", e.place, name, err)
			}
			return nil
		}
		names = append(names, s.name)
	}
	return fmt.Errorf("%s: no setting named %q; %s", e.place, e.key, advise(name, append(names, "never_send")))
}

// advise says what was probably meant by a key that names no setting.
func advise(key string, names []string) string {
	table, rest, nested := strings.Cut(key, ".")
	if !nested || text.Nearest(table, []string{"checks"}) != "" {
		if near := text.Nearest(key, names); near != "" {
			return fmt.Sprintf("did you mean %q?", near)
		}
	} else if near := text.Nearest(table, []string{"keys", "themes"}); near != "" {
		return fmt.Sprintf("did you mean the table [%s]?", near)
	} else if near := text.Nearest(rest, names); near != "" {
		return fmt.Sprintf("did you mean %q, above any [table]?", near)
	}
	return "the settings are " + strings.Join(names, ", ") + ", [keys] and [themes.NAME]"
}

func (c *Config) bind(action string, e entry) error {
	if slices.Contains([]string{"model", "base_url", "api_key"}, action) { // appended to a file that ends in [keys]
		return fmt.Errorf("%s: %q is a setting, not an action; move it above [keys]", e.place, action)
	}
	keys := []string{}
	if err := appendWords(&keys)(e.value); err != nil {
		return fmt.Errorf("%s: %s %w", e.place, e.key, err)
	}
	c.Keys[action], c.places[e.key] = keys, e.place
	return nil
}

func (c *Config) setColour(theme, role string, e entry) error {
	if _, isList := e.value.([]any); isList {
		return fmt.Errorf("%s: %s takes one value, such as \"#88c0d0\"", e.place, role)
	}
	if c.Themes[theme] == nil {
		c.Themes[theme], c.places["themes."+theme] = map[string]string{}, e.place
	}
	c.Themes[theme][role], c.places["themes."+theme+"."+role] = fmt.Sprint(e.value), e.place
	return nil
}

func word(to *string) func(any) error { return wordTo(func(s string) { *to = s }) }

func wordTo(set func(string)) func(any) error {
	return func(value any) error {
		s, ok := value.(string)
		if !ok {
			return errors.New("takes text in double quotes")
		}
		set(strings.TrimSpace(s))
		return nil
	}
}

func appendWords(to *[]string) func(any) error {
	return func(value any) error {
		list, isList := value.([]any)
		if !isList {
			list = []any{value}
		}
		for _, item := range list {
			s, ok := item.(string)
			if !ok {
				return errors.New(`takes a list of text, such as ["a", "b"]`)
			}
			*to = append(*to, s)
		}
		return nil
	}
}

func choice(to *string, choices ...string) func(any) error {
	return func(value any) error {
		s := strings.ToLower(strings.ReplaceAll(fmt.Sprint(value), " ", ""))
		if !slices.Contains(choices, s) {
			return fmt.Errorf("is one of %s, not %q", strings.Join(choices, ", "), fmt.Sprint(value))
		}
		*to = s
		return nil
	}
}

func number(to *int, least, most int) func(any) error {
	return func(value any) error {
		n, err := strconv.Atoi(strings.TrimSpace(fmt.Sprint(value)))
		if err != nil || n < least || n > most {
			return fmt.Errorf("takes a whole number from %d to %d, not %v", least, most, value)
		}
		*to = n
		return nil
	}
}

func boolean(to *bool) func(any) error {
	return func(value any) error {
		switch strings.ToLower(fmt.Sprint(value)) {
		case "true", "yes", "on", "1":
			*to = true
		case "false", "no", "off", "0":
			*to = false
		default:
			return fmt.Errorf("is true or false, not %v", value)
		}
		return nil
	}
}

func duration(to *time.Duration) func(any) error {
	return func(value any) error {
		s := strings.ReplaceAll(fmt.Sprint(value), " ", "")
		d, err := time.ParseDuration(s)
		if err != nil {
			d, err = time.ParseDuration(s + "s")
		}
		if err != nil || d <= 0 {
			return fmt.Errorf(`takes seconds, or a time such as "90s" or "5m", not %v`, value)
		}
		*to = d
		return nil
	}
}
