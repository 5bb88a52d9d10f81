package secret

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// hides checks that the password in a form is redacted, with either line ending, and that a second pass changes nothing.
func hides(t *testing.T, file, form string, passwords ...string) {
	t.Helper()
	for _, password := range passwords {
		for _, ending := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll("first\n"+strings.ReplaceAll(form, "%s", password)+"\nlast\n", "\n", ending)
			got := Redact(file, text)
			leaks := strings.Contains(got, password[:4]) || strings.Contains(got, password[len(password)-3:])
			keepsLines := strings.Count(got, ending) == strings.Count(text, ending) && strings.HasSuffix(got, "last"+ending)
			if leaks || !keepsLines || Redact(file, got) != got {
				t.Errorf("%s: %q became %q", file, text, got)
				break
			}
		}
	}
}

func TestEachPlaceHidesItsExample(t *testing.T) {
	for _, p := range slices.Concat(namedPlaces, unnamedPlaces) {
		for kind, file := range map[syntax]string{code: "a.go", settings: "a.conf", prose: "a.md"} {
			if p.in != 0 && p.in&kind == 0 {
				continue
			}
			hides(t, file, p.example, "Tr0ub4dor&3x")
			if !p.doubtful && !strings.HasPrefix(p.example, "yaml") {
				hides(t, file, p.example, "marzipan")
			}
		}
	}
}

func TestPasswordsInTheirUsualPlaces(t *testing.T) {
	for file, forms := range map[string][]string{
		"appsettings.json": {
			`{"Db": "Server=db;User Id=sa;Password=%s;"}`, `{"Db": "Uid=sa; Pwd=%s; Encrypt=no"}`, `"Driver={x};PWD={%s}"`, `"redis:6379,password=%s,ssl=True"`,
			"{\n  \"name\": \"DB_PASSWORD\",\n  \"value\": \"%s\"\n}", `{"kind":"Secret","data":{"a":"%s"}}`, "{\n \"kind\": \"Secret\",\n \"data\": {\n  \"a\": \"%s\"\n }\n}",
		},
		"a.xml": {
			"<password>\n  %s\n</password>", `<db:Password Type="text"><![CDATA[%s]]></db:Password>`, `<user name="a" password="%s"/>`,
			`<property value="%s" name="password"/>`, "<key>Password</key>\n<string>%s</string>", `<jdbc.password>%s</jdbc.password>`,
			`<add connectionString="Data Source=db;Password=%s" />`,
		},
		"a.php": {`define('DB_PASSWORD', '%s');`, `define( "DB_PASS", "%s" );`, `'password' => env('DB_PASSWORD', '%s'),`, `$pw = getenv('DB_PASS') ?: '%s';`, `$c['db']['pass'] = '%s';`, `new PDO($dsn, 'root', '%s');`},
		"a.py":  {`PW = os.environ.get("DB_PASSWORD", "%s")`, "x = os.getenv(\n  'DB_PASSWORD',\n  '%s',\n)", `x = os.getenv("DB_PASSWORD") or "%s"`, `config("DB_PASSWORD", default="%s")`, `get(url, auth=("app", "%s"))`, `connect(passwd=b'%s')`},
		"a.ts":  {"const x = process.env['DB_PASS'] ?? `%s`", `auth: { user: 'a', pass: '%s' }`, `const { DB_PASSWORD = "%s" } = process.env`},
		"a.rb":  {`ENV.fetch("DB_PASSWORD") { "%s" }`, `ENV["DB_PASSWORD"] ||= "%s"`, `:password => '%s'`},
		"a.rs":  {`env::var("DB_PASSWORD").unwrap_or_else(|_| "%s".into())`, `let password = String::from("%s");`},
		"a.kt":  {`System.getenv("DB_PASSWORD") ?: "%s"`, `@Value("${db.password:%s}")`, `props.put("password", "%s")`, `getenv().getOrDefault("DB_PASSWORD", "%s")`},
		"a.cs":  {`GetEnvironmentVariable("DB_PASSWORD") ?? "%s"`, `public string Password { get; set; } = "%s";`, `new NetworkCredential("app", "%s")`},
		"a.go":  {"P string `env:\"DB_PASSWORD\" envDefault:\"%s\"`", `var password = []byte("%s")`, `r.SetBasicAuth("app", "%s")`, `body := "{\"password\": \"%s\"}"`, `flag.String("password", "%s", "")`, `"redis://:%s@db"`},
		"a.c":   {`char password[] = "%s";`, `const char *pass = "%s";`},
		"a.tf":  {"variable \"db_password\" {\n  type = string\n  default = \"%s\"\n}"},
		"a.sql": {"INSERT INTO users (id, `password`, name) VALUES\n(f(1, 2), '%s', 'a;b'),\n(2, md5('%s'), 'c');", "ALTER ROLE app\n  PASSWORD '%s';", `CREATE LOGIN app WITH PASSWORD = N'%s';`, `ALTER USER a IDENTIFIED WITH mysql_native_password BY '%s';`},
		"a.yml": {
			"env:\n  - name: DB_PASSWORD\n    value: \"%s\"", "environment:\n  - POSTGRES_PASSWORD=%s", "environment:\n  - \"DB_PASS=%s\"", "password: |\n  %s\nuser: a", "password:\n  %s",
			"data:\n  a: %s\n  b: |\n    c: %s\nkind: Secret", "kind: Secret\nstringData:\n  url: \"%s\"", "- name: DB_PASSWORD\n  value: >-\n    %s", "command: redis-server --requirepass %s",
			`password: {{ .Values.password | default "%s" }}`, "password: %s # for now",
		},
		"a.sh":           {`export PGPASSWORD=%s`, `: "${DB_PASSWORD:=%s}"`, `x=${DB_PASSWORD-%s}`, `java -Ddb.password=%s`, `run --db-password='%s'`, `keytool -storepass %s`, `mysql -p'%s'`, "curl \\\n  -u app:%s"},
		"a.ps1":          {`$env:DB_PASSWORD = "%s"`, `Connect -Password '%s'`},
		"a.bat":          {`set DB_PASSWORD=%s`, `set "DB_PASSWORD=%s"`},
		"Dockerfile":     {`ENV A=1 DB_PASSWORD=%s`, `ARG DB_PASSWORD="%s"`},
		"Makefile":       {`DB_PASSWORD ?= %s`},
		"my.cnf":         {"[client]\npassword=%s", "password = %s ; for the shop"},
		"a.properties":   {`spring.datasource.password=%s`, `db.password.prod : %s`},
		"env.production": {`DB_PASSWORD=%s`, `DEPLOY_TOKEN=%s`, `SECRET_KEY_BASE=%s`},
	} {
		for _, form := range forms {
			hides(t, file, form, "Tr0ub4dor&3x", "marzipan", "W1nter#2o24!")
		}
	}
	hides(t, "a.py", `url = "amqp://app:%s@queue/"`, "P@ssw0rd/7#z", "with,comma")
	hides(t, "a.py", `passphrase = "%s"`, "Correct horse battery staple", "Str0ng(Pass)", "$ecret123", "918273", strings.Repeat("long", 200)+"end")
}

func TestMentionsOfPasswordsStay(t *testing.T) {
	for file, lines := range map[string][]string{
		"a.go": {
			`log.Print("password: " + mask(p) + "\n")`, `Password: password,`, `const envPassword = "DB_PASSWORD"`, `errWrongPassword = "mismatch"`, `if password == "" {`,
			`dsn := "user=" + user + " password=" + password + " db=shop"`, `fmt.Sprintf("password=%s", p)`, `// The password is hashed with sha256.`,
			`url := "http://db:8080/users/a@b"`, "Password string `json:\"password\"`", `db.Exec("UPDATE users SET password=$1, name=$2")`, `// a user is identified by name`,
		},
		"a.py": {`connect(user=user, password=password)`, `os.environ.get("DB_PASSWORD", "")`, `fields = ("password", "email")`, `getpass("Password: ")`, `url = f"db://{user}:{password}@{host}"`, `token = "ident"`, `bypass = "cache"`, `("auth", "0012_alter_user")`},
		"a.ts": {`type={shown ? "password" : "email"}`, `password: "Password is required",`, `password: z.string().min(8),`, `typeof password === "string"`, `credentials: "include"`, `typeOf(licenseKey) ?? "free"`},
		"a.yml": {
			`password: ${DB_PASSWORD}`, `password: "{{ vault_password }}"`, `password: !Ref DbPassword`, `password_file: /run/secrets/db`, `id-token: write`, `- DB_PASSWORD=${DB_PASSWORD?not set}`,
			"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: shop\n      key: password", "kind: Secret\n---\nkind: ConfigMap\ndata:\n  colour: green", "password:\n  type: string",
		},
		"a.sh":         {`mysql -p"$DB_PASSWORD" shop`, `mysql -p shop`, `login --password "$1"`, `password=$(cat file)`, `docker run -u 1000:1000 image`},
		"a.html":       {`<input type="password" name="password">`, `<label for="password">Passphrase</label>`},
		"a.sql":        {`INSERT INTO users (name, password) VALUES ('ann', $1); SELECT ('a', 'other')`, `INSERT INTO u (password) VALUES (CASE WHEN $1 = 'api' THEN $2 END)`},
		"Cargo.toml":   {`rpassword = "7.0"`, "# password reset"},
		"a.md":         {"## Authorization token example"},
		"i18n/de.json": {`"password": "Kennwort",`},
		"":             {"Fix password: handle an empty one", "Add a --password flag"},
	} {
		for _, line := range lines {
			if got := Redact(file, line); got != line {
				t.Errorf("%s: %q became %q", file, line, got)
			}
		}
	}
}

// TestListRedactions prints each line that is redacted below a folder, to be read for needless ones:
//
//	REDACT_DIR=/some/repository go test ./llm/internal/secret -run ListRedactions -v
func TestListRedactions(t *testing.T) {
	root := os.Getenv("REDACT_DIR")
	if root == "" {
		t.Skip("REDACT_DIR is not set")
	}
	lines, redacted := 0, 0
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.Contains(file, ".git") || IsSecretFile(file) {
			return err
		}
		data, err := os.ReadFile(file)
		if err != nil || slices.Contains(data, 0) {
			return err
		}
		before, after := strings.Split(string(data), "\n"), strings.Split(Redact(file, string(data)), "\n")
		if len(before) != len(after) {
			return fmt.Errorf("%s had %d lines, and has %d", file, len(before), len(after))
		}
		lines += len(before)
		for i := range before {
			if before[i] != after[i] {
				redacted++
				t.Logf("%s:%d: %.130s", filepath.Base(file), i+1, strings.TrimSpace(before[i]))
			}
		}
		return nil
	})
	if t.Logf("%d of %d lines are redacted", redacted, lines); err != nil {
		t.Fatal(err)
	}
}

// BenchmarkRedactOneLongLine shows that the speed stays the same as a line full of names grows.
func BenchmarkRedactOneLongLine(b *testing.B) {
	for _, names := range []int{1000, 10000} {
		text := strings.Repeat("password=$X;", names)
		b.Run(fmt.Sprint(names), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Redact("a.sh", text)
			}
		})
	}
}
