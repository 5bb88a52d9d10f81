package secret

import (
	"regexp"
	"strings"
	"sync"
)

// place is a spot where people write passwords. Each group of its patterns captures a value.
//
// The patterns ignore case, a space in them stands for any blanks, and they share the parts in [shorthand].
type place struct {
	// example holds the password %s. A test redacts it in a file of each syntax that the place is for.
	example string
	// in limits the place to some kinds of file.
	in syntax
	// before and after are what stands around a name such as DB_PASSWORD.
	before, after string
	// flag limits the place to names that start with a dash.
	flag bool
	// keywords are for a place with no such name. On a line with one of them, pattern is the whole place.
	keywords []string
	pattern  string
	// doubtful places hold other things too, so their value must look like a password.
	doubtful bool
}

var shorthand = strings.NewReplacer(
	" ", `[ \t]*`,
	// A string in any language, also one inside another: "{\"password\": \"…\"}".
	"STRING", `(?:[@$]|[bruLNEf]{1,2}#?)?(?:"""\s*([^"]+?)\s*"""|'''\s*([^']+?)\s*'''|"((?:[^"\\\n]|\\.)*)(?:"|\z)|'((?:[^'\n]|'')*)(?:'|\z)|\x60([^\x60\n]*)\x60|\\"([^"\n]*?)\\"|&quot;(.*?)&quot;)`,
	// Any string, where it is not the value.
	"OTHER", `(?:"[^"\n]*"|'[^'\n]*')`,
	// A value with no quotes: up to a blank, up to the end of a connection string's part, or up to a comment.
	"WORD", `([^\s"'\x60=:\\][^\s"'\x60]*)`,
	"PART", `(\{[^}\n]*\}|[^\s"'\x60=;,\\][^\s"'\x60;<]*)`,
	"REST", `([^\s"'=](?:[^\s]|[ \t]+[^\s#;])*)`,
	// The end of a quoted name, and of any index or call around it.
	"CLOSE", `(?:(?:\\?["'\x60]|&quot;)[\])]*|\])?`,
	"ASSIGN", `(?::=|=>|\?=|\|\|=|\?\?=|<-|=|:)`,
	// What may wrap a literal: []byte("…"), SecretStr("…").
	"WRAP", `(?:(?:new\s+)?(?:\[\]byte|[\w.:]*(?:str|string|secret|some|bytes|from|of|ptr|encode|hash|crypt|sha\d+|md5)\w*(?:::new)?)\(|[\[({]\s*)?`,
	"LINE", `(?:\A|\n)[ \t]*(?:[-#;+][ \t]*)?`,
	"GAP", `[ \t]+`,
)

// namedPlaces are the places beside a name that [nameCertainty] takes for a secret's.
var namedPlaces = []place{
	// Assignments and settings.
	{example: `{"password": "%s"}`, after: `CLOSE ASSIGN\s*WRAPSTRING`},
	{example: `const PASSWORD: &str = "%s";`, after: `(?:\?? : [\w&'.<>\[\]|?\x20]+?|GAPstring|GAPas\s+string|GAP\w*char\w*\(\d+\)|\[\w*\]| \{ get;[^}\n]*\}) :?=\s*WRAPSTRING`},
	{example: `#define WIFI_PASS "%s"`, before: `(?:#define|\(def|\(setq|set\(|@|[{\s]:|\bset(?:env|x)?(?:GAP-\w+)?) `, after: `GAPSTRING`},
	{example: `  password: %s`, in: settings, before: `LINE(?:export |ENV |ARG |set )?["']?`, after: `["']? [?:]?[=:] (?:&\w+GAP|!!strGAP)?REST`},
	{example: `db: {user: app, password: %s}`, in: settings, before: `[{,] `, after: `:GAP([^\s"',{}]+)`},
	{example: `docker run -e DB_PASSWORD=%s db`, in: settings | prose, after: `=([^\s"'\x60=][^\s"'\x60]*)`},
	{example: `requirepass %s`, in: settings, before: `(?:\A|\n) (?:set(?:env)?GAP(?:-\w+GAP)?)?`, after: `GAP(?:STRING|WORD) ;? (?:#.*)?(?:\r?\n|\z)`},
	{example: `ENV DB_PASSWORD %s`, in: settings | prose, before: `LINEENVGAP`, after: `GAP(?:STRING|REST)`},
	{example: `machine db login app password %s`, before: `\b(?:login|user(?:name)?)GAP\S+GAP`, after: `GAPWORD`, doubtful: true},
	{example: `the password is %s`, in: prose, after: `\**(?:GAP(?:is|was|to)GAP| [:=]\** )[\x60*]*WORD`, doubtful: true},
	{example: `// the password is %s`, in: code | settings, before: `(?://|#|--|\*)[^\n]*`, after: `(?:GAPisGAP| [:=] )([^\s"'\x60(\[.]+)\.?(?:\s|\z)`, doubtful: true},
	{example: "yaml := `\n  password: %s\n`", in: code, before: `LINE`, after: ` [:=] ([\w-]*\d[\w-]*[!@#$%^&][^\s"'(),;]*|[\w-]+[!@#$%^&][\w-]*\d[^\s"'(),;]*)\r?\n`},

	// Connection strings and queries.
	{example: `"Server=db;User Id=sa;Password=%s;"`, before: `\w=[^\n;]*; `, after: ` = (\{[^}\n]*\}|[^\s"'\x60;=](?:[^\n"'\x60;<]*[^\s"'\x60;<])?)(?:;\w|;? ["'<])`},
	{example: `Driver={SQL};PWD={%s}`, in: settings, before: `; `, after: `=\{([^{}\n]+)\}`},
	{example: `"host=db password=%s sslmode=off"`, before: `(?:\A|\n)(?:[^"'\x60\n]|OTHER)*(?:"[^"\n]*|'[^'\n]*|\x60[^\x60\n]*)`, after: `=PART`},
	{example: "dsn := `\nhost=db password=%s\n`", in: code, before: `\b(?:host|user|dbname|port)=[\w.-]+GAP`, after: `=PART`},
	{example: `jdbc:mysql://db/shop?user=app&password=%s`, before: `\S[?&;]`, after: `=PART`},
	{example: "script := `\nexport DB_PASSWORD=%s\n`", in: code, before: `LINE(?:export|ENV|-)GAP`, after: `=WORD`},

	// Defaults for what the environment does not set.
	{example: `os.environ.get("DB_PASSWORD", "%s")`, before: `(?:get|env|define|set|put|add|fetch|prop|default|config|option|string|var|header|value)\w*!?(?:<\w+>)?\(\s*(?:&[\w.]+, )?["':]`, after: `["']?,\s*WRAPSTRING`},
	{example: `cmp.Or(os.Getenv("DB_PASSWORD"), "%s")`, before: `(?:or|coalesce|default\w*|else|nonnull\w*)\([\w.$]+[(\[]["']`, after: `CLOSE,\s*STRING`},
	{example: `[("password", "%s")]`, before: `["':]`, after: `CLOSE(?:,|GAPto)\s*STRING`, doubtful: true},
	{example: `process.env.DB_PASSWORD || "%s"`, after: `CLOSE\}?(?:\.ok\(\)|\.presence)?\s*(?:\|\||\?\?|\?:|//=?|\bor\b|\{|\| default\(?|\.(?:unwrap_or|or_?else|getOrElse)\w*\((?:\|\w*\||\(\) ->)?) WRAPSTRING(?:[^:]|\z)`},
	{example: `password = os.getenv("DB", "%s")`, after: `CLOSE(?: : \w+)? ASSIGN [\w.:$]*(?:env|get|fetch)\w*\(OTHER, (?:default = )?STRING`},
	{example: `password = find("db") ?: "%s"`, after: `CLOSE(?: : \w+)? ASSIGN (?:\$\{\{ )?(?:[\w.:$>-]|[(\[]OTHER[)\]])+ (?:\|\||\?\?|\?:|or\b) STRING`},
	{example: `password = live ? given : "%s"`, after: `CLOSE ASSIGN [^\n;,]*?(?:\selse|\s\?\s[^\n;,]*?\s:) STRING`, doubtful: true},
	{example: `add_argument("--password", default="%s")`, before: `["']`, after: `["'](?: \{)?[^(){}]{0,160}?default(?:_?value)?["']? [=:(] STRING`},
	{example: `password: str = Field(default="%s")`, after: `(?: : \w+)? = [\w.]+\(\s*default = STRING`},
	{example: `${DB_PASSWORD:-%s}`, before: `\$\{`, after: `(?::[-=]?|=)(?:STRING|([^?+\s}][^}\n]*))\}`},
	{example: `DB_PASSWORD="${1:-%s}"`, after: `CLOSE (?:ASSIGN|>) ["']?\$\{[\w.]+(?::[-=]?|[-=])(?:STRING|([^?+\s}][^}\n]*))\}`},

	// Pairs of a name and a value.
	{example: "- name: DB_PASSWORD\n  value: %s", in: settings | prose, before: `(?:name|key): ["']?`, after: `["']? (?:#.*)?\s+\w*value: (?:STRING|REST)`},
	{example: "DBPassword:\n  Type: String\n  Default: %s", in: settings, after: `:\s+(?:(?:type|description|noecho): .*\s+)*(?:default|value): (?:STRING|REST)`},
	{example: "passwords:\n  - %s", in: settings, after: `: \r?\n -GAP(?:STRING|([^\s"':]+)) \r?\n`, doubtful: true},
	{example: `{password, "%s"}`, before: `\{`, after: `, STRING\}`},
	{example: `<add key="DbPassword" value="%s"/>`, before: `(?:name|key|id)["']? [:=] ["']?`, after: `["']?,?\s+(?:\w+=OTHER\s+)*["']?\w*value["']? [:=] STRING`},
	{example: `{"name":"DB_PASSWORD","value":"%s"}`, after: `","\w*value":STRING`},
	{example: `- {name: DB_PASSWORD, value: %s}`, in: settings, after: `, value: ([^\s"',{}]+)`},
	{example: "- value: %s\n  name: DB_PASSWORD", before: `value["']? [:=] (?:STRING|WORD),?\s*["']?(?:name|key)["']? [:=] ["']?`},

	// XML.
	{example: `<password>%s</password>`, before: `<(?:\w+:)?`, after: `(?:\s[^<>]*[^<>/])?>\s*(?:<!\[CDATA\[(.*?)\]\]>|([^<\s](?:[^<\n]*[^<\s])?))\s*</`},
	{example: `<password value="%s"/>`, before: `<(?:\w+:)?`, after: `\s+value=STRING`},
	{example: `<property name="password">%s</property>`, before: `<(?:property|entry|param\w*|string|setting|prop|option|value|env\w*|var\w*|attribute|item|set|arg)\s[^<>]*(?:name|key)=["']`, after: `["'][^<>]*>\s*(?:<value>)?([^<\s](?:[^<\n]*[^<\s])?)\s*</`},
	{example: `<name>db.password</name><value>%s</value>`, before: `>`, after: `</[\w-]*(?:name|key)>\s*(?:<[\w-]*type>[^<]*</[\w-]*>\s*)?<[\w-]*(?:value|string)>([^<\n]+)<`},

	// Flags, calls and comparisons.
	{example: `run --password %s`, before: `\s|["'\x60]`, after: `GAP(?:STRING|([^\s"'\x60=:|&<>\\-][^\s"'\x60]*))`, flag: true},
	{example: `["--password", "%s"]`, before: `["']`, after: `["'],\s*STRING`, flag: true},
	{example: "- --password\n- %s", in: settings, after: `["']?\s+-GAP(?:STRING|([^\s"'-]\S*))`, flag: true},
	{example: `source.setPassword("%s")`, after: `\(\s*WRAPSTRING(?:\.\w+\(\))?\)?\s*[,)]`},
	{example: `storePassword "%s"`, in: code, before: `LINE`, after: `GAPSTRING (?:\r?\n|\z)`},
	{example: `if password == "%s"`, after: `CLOSE (?:[=!]==?|\.equals\w*\(|-eq|-ne) STRING`},
	{example: `"%s".equals(password)`, before: `STRING(?:\.equals\w*\(|GAP[=!]==?GAP)`, after: `\)`},
	{example: `set(DB_PASSWORD %s)`, in: settings, before: `\bset\(`, after: `GAP([^\s"')]+)`},
	{example: `strcmp(password, "%s")`, before: `(?:cmp|equals?|compare\w*)\([^(),\n]*`, after: `, STRING`},

	// SQL.
	{example: `CREATE USER app WITH PASSWORD '%s';`, before: `(?:\b(?:user|role|login)\s[^;]*|\b(?:with|encrypted|options)[\s(]+)`, after: `\s+(?:[NE]?'((?:[^'\n]|'')*)'|"([^"\s]+)")`},
	{example: `SET PASSWORD FOR app = '%s';`, before: `\bsetGAP`, after: `GAPforGAP\S+ = (?:password\()?STRING`},
}

// unnamedPlaces are known by a command, a function or their shape.
var unnamedPlaces = []place{
	// The last @ ends the password, since people leave @, / and # unescaped in it.
	{example: `postgres://app:%s@db/shop`, keywords: []string{"://"}, pattern: `://[^\s/:"'\[]*:(?:\d+[/?#][^\s"']*|([^\s"'\x60/][^\s"'\x60]*)@[\w$%{\[<(/#])`},
	{example: `root:%s@tcp(db:3306)/shop`, keywords: []string{"@tcp", "@unix", "@/", "@("}, pattern: `(?:\A|[\s"'\x60=])[\w.-]+:([^\s"'\x60/][^\s"'\x60]*)@(?:tcp\d?\(|unix\(|\([\w.:]+\)/|/\w)`},
	{example: `jdbc:oracle:thin:app/%s@db`, keywords: []string{"jdbc:oracle", "sqlplus", "expdp", "impdp"}, pattern: `(?:jdbc:oracle:\w+:|(?:sqlplus|expdp|impdp)GAP(?:-\w+GAP)*)\w+/([^\s"'@]+)`},
	{example: `CREATE USER app IDENTIFIED BY '%s';`, keywords: []string{"identified"}, pattern: `identified\s+(?:with\s+\S+\s+)?(?:by|as)\s+(?:password\s+)?STRING`},
	{example: `CREATE USER app IDENTIFIED BY %s;`, keywords: []string{"identified"}, pattern: `(?:(?:create|alter)GAPuser|grant)GAP[^;]*?identified\s+by\s+([^\s"';]+)`},
	{example: `Authorization: Bearer %s`, keywords: []string{"authorization"}, pattern: `authorizationCLOSE(?: [:=,]>? ["'\x60]?|GAP["'])(?:bearer|basic|token|apikey|bot)GAPWORD`},
	{example: `{"Authorization": "%s"}`, keywords: []string{"authorization"}, pattern: `authorizationCLOSE [:=,]>? STRING`, doubtful: true},
	{example: `curl -H "X-Api-Key: %s"`, keywords: []string{"x-", "-token"}, pattern: `["'](?:x-[\w-]*(?:key|token|password|secret)|private-token): WORD`},
	{example: `curl -u app:%s https://shop`, keywords: []string{"-u ", "--user", "-a ", "--auth", "--proxy-user"}, pattern: `(?:(?:curl|http)\b[^\n]*?GAP|LINE)(?:-[ua]|--user|--auth|--proxy-user)[\x20=]+["']?[^\s:"']+:WORD`},
	{example: `mysql -u app -p%s shop`, keywords: []string{"mysql", "mariadb", "7z"}, pattern: `(?:mysql|mariadb|7z)\w*\b[^\n|;]*?[\s"'](?-i:-p)(?:['"]([^\s"',][^"'\n]*)['"]|WORD)`},
	{example: `sshpass -p %s ssh db`, keywords: []string{"sshpass", " login", "mongo"}, pattern: `(?:sshpass|(?:docker|podman|az|oc|cf|registry)GAPlogin|(?:\A|\s)mongo(?:sh|dump|restore|export|import)?GAP-)[^\n|;]*?(?-i:-p) (?:STRING|WORD)`},
	{example: `sqlcmd -U sa -P %s`, keywords: []string{"sqlcmd", "bcp ", "mosquitto_", "ipmitool", "zip "}, pattern: `(?:sqlcmd|\bbcp|mosquitto_\w+|ipmitool|zip)\b[^\n|;]*?\s(?-i:-P) (?:STRING|WORD)`}, //nolint:misspell // the MQTT client's name
	{example: `redis-cli -a %s ping`, keywords: []string{"redis-cli"}, pattern: `redis-cli[^\n|;]*?[\s"']-a(?:["'],|\s) (?:STRING|WORD)`},
	{example: `rabbitmqctl add_user app %s`, keywords: []string{"rabbitmqctl"}, pattern: `(?:add_user|change_password)GAP\S+GAP(?:STRING|WORD)`},
	{example: `store.load(in, "%s".toCharArray())`, keywords: []string{"tochararray"}, pattern: `(?:\.(?:load|init|getKey)\([^"\n]*|Protection\()STRING\.toCharArray`},
	{example: `ldapsearch -w %s`, keywords: []string{"ldap"}, pattern: `ldap\w+GAP[^\n|;]*?(?-i:-w) (?:STRING|WORD)`},
	{example: `openssl rsa -passin pass:%s`, keywords: []string{"pass:"}, pattern: `-pass\w*GAP["']?pass:WORD`},
	{example: `htpasswd -b users app %s`, keywords: []string{"htpasswd"}, pattern: `htpasswdGAP-\w*b\w*(?:GAP[^\s|>]+){1,2}GAP(?:STRING|([^\s"'|>]+))`},
	{example: `echo "root:%s" | chpasswd`, keywords: []string{"chpasswd"}, pattern: `echoGAP["']?[\w$-]+:WORD["']? \| (?:sudo )?chpasswd`},
	{example: `echo "%s" | docker login --password-stdin`, keywords: []string{"stdin", "sudo -s"}, pattern: `echoGAP(?:-nGAP)?(?:STRING|WORD) \|[^\n|]*(?:-stdin|sudoGAP-S)`},
	{example: `ConvertTo-SecureString "%s" -AsPlainText`, keywords: []string{"securestring"}, pattern: `ConvertTo-SecureStringGAP(?:-\w+GAP)*STRING|STRING \| ConvertTo-SecureString`},
	{example: `smtp.login("app", "%s")`, keywords: []string{"login", "auth", "credential", "userpassword", "wifi.begin"}, pattern: `(?:log_?in|basic_?auth|digestauth|auth\.basic|authenticate|credentials?(?:\.basic)?|authentication|passwordtoken|userpassword|wifi\.begin|\bauth =) \(\s*(?:OTHER|[\w.$]+),\s*STRING(?:\.\w+\(\))?\s*[,)]`},
	{example: `DriverManager.getConnection(url, "app", "%s")`, keywords: []string{"connect", "pdo(", "mysqli(", "plainauth", "sequelize("}, pattern: `(?:getConnection|DBI->connect|(?:mysqli?|pymysql|MySQLdb)[_.]p?connect|PDO|mysqli|PlainAuth|Sequelize)\(\s*(?:(?:OTHER|[\w.$]+),\s*){2}STRING`},
	{example: `open("db", "root", "%s")`, keywords: []string{"root", "admin", `sa"`, "sa'", "postgres"}, pattern: `[(,]\s*["'](?:root|admin|sa|postgres)["'],\s*STRING\s*[,)]`, doubtful: true},
	{example: `"Basic " + btoa("app:%s")`, keywords: []string{"btoa", "b64", "base64", "encode64", "buffer.from", "userpwd"}, pattern: `(?:(?:btoa|b64encode|base64\w*|encode64|Buffer\.from)\(|USERPWD(?:,| =>) )b?["'][\w.@-]+:([^\s"'/][^\s"']*)["']`},
	{example: `bcrypt.hash("%s", 10)`, keywords: []string{"crypt", "password_hash", "hashpw", "encoder"}, pattern: `(?:bcrypt\.(?:hash|compare)\w*|password_hash|hashpw|\bcrypt|passwordEncoder(?:\(\))?\.encode)\(STRING`},
}

// matcher is a place with its patterns compiled.
type matcher struct {
	place
	before, after, pattern *regexp.Regexp
}

var (
	namedMatchers   = sync.OnceValue(func() []matcher { return compile(namedPlaces) })
	unnamedMatchers = sync.OnceValue(func() []matcher { return compile(unnamedPlaces) })
)

func compile(places []place) []matcher {
	expand := func(start, source, end string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)` + start + `(?:` + shorthand.Replace(source) + `)` + end)
	}
	matchers := make([]matcher, len(places))
	for i, p := range places {
		matchers[i] = matcher{p, expand("", p.before, `\z`), expand(`\A`, p.after, ""), expand("", p.pattern, "")}
	}
	return matchers
}
