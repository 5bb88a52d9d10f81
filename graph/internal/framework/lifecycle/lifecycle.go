// Package lifecycle lists the functions that frameworks call because of their names, their classes and their files.
// The rows are asked only about a function that no code calls.
package lifecycle

import (
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/graph/internal/source"
)

// Frameworks holds the rows, by language.
var Frameworks = []*link.Framework{anyLanguage, python, ruby, php, javascript, next, svelteKit, remix, jvm, dotnet, golang, rust}

var anyLanguage = &link.Framework{
	Callbacks: []link.Rule{
		{Define: "up down upgrade downgrade upgrade_* downgrade_* change Up Down migrate", File: regexp.MustCompile(`(?i)migrat|/alembic/|/versions/`), Name: link.Text("a migration")},
		{Define: "seed run", File: regexp.MustCompile(`(?i)/seed(s|ers)?/`), Name: link.Text("a seed of the database")},
	},
}

// of is the row for the methods that some supertypes from a library call. Both lists hold patterns.
func of(bases, methods link.Words) link.Rule {
	return link.Rule{Define: methods, Name: func(m link.Match) string {
		if !m.Class().Ok() {
			return ""
		}
		all := m.LibraryBases(m.Class())
		if i := slices.IndexFunc(all, bases.Fits); i >= 0 {
			return "called by " + all[i]
		}
		return ""
	}}
}

// in is the row for the methods that a framework calls on the classes in some files, whatever those extend.
func in(files, framework string, methods link.Words) link.Rule {
	isPublicMethod := func(m link.Match) bool { return m.Class().Ok() && !m.Def.Is(facts.Private) }
	return link.Rule{Define: methods, File: regexp.MustCompile(files), If: isPublicMethod, Name: link.Text("called by " + framework)}
}

// exported is the row for the functions that a framework calls if some files export them. "default" is the default export.
func exported(files, framework string, functions link.Words) link.Rule {
	return link.Rule{Define: "*", File: regexp.MustCompile(files), Name: link.Text("called by " + framework), If: func(m link.Match) bool {
		top := m.Def
		for top.Parent().ID != 0 && top.Parent().Kind() != facts.Function { // export const actions = { save() {…} }
			top = top.Parent()
		}
		return top.Parent().ID == 0 && (functions.Fits(top.Name()) || functions.Has("default") && link.IsDefaultExport(m))
	}}
}

// decorated is the row for the methods that a framework calls on a class with one of some decorators.
func decorated(decorators, methods link.Words) link.Rule {
	return link.Rule{Define: methods, Name: func(m link.Match) string {
		if found, ok := m.Decorator(m.Class(), decorators); ok && !m.Def.Is(facts.Private) {
			return "called for @" + found.Word
		}
		return ""
	}}
}

var python = &link.Framework{
	Languages: []string{"Python"},
	Callbacks: []link.Rule{
		of("*View *ViewSet *Mixin Feed Sitemap", "get post put patch delete head options dispatch setup form_valid form_invalid test_func handle_no_permission "+
			"list create retrieve update partial_update destroy perform_* filter_queryset paginate_queryset render_to_response has_permission "+
			"get_queryset get_object get_context_data get_success_url get_form get_form_* get_initial get_template_names get_redirect_url "+
			"get_serializer get_serializer_* get_permissions get_authenticators get_throttles get_paginate_by get_ordering"),
		of("Feed Sitemap", "items item_* title link description feed_* author_* lastmod location priority changefreq"),
		of("*Form *FormSet *Field *Widget *Input Select*", "clean clean_* save is_valid validate to_python from_db_value get_prep_* get_db_prep_* prepare_value "+
			"pre_save db_type deconstruct formfield contribute_to_class value_to_string value_from_datadict get_context create_option render compress decompress "+
			"label_from_instance format_value to_representation to_internal_value get_queryset"),
		of("*Serializer *Schema", "validate validate_* create update save to_representation to_internal_value get_fields get_validators"),
		of("*Admin *Inline *ListFilter", "get_queryset get_form get_urls get_actions get_fields get_fieldsets get_readonly_fields get_list_* get_search_* "+
			"has_*_permission save_* delete_model delete_queryset formfield_for_* response_* *_view lookups queryset"),
		of("Model Abstract* *Manager *QuerySet", "save delete clean clean_fields validate_unique get_absolute_url natural_key get_by_natural_key get_queryset create_superuser"),
		of("*Permission *Authentication *Backend *Middleware MiddlewareMixin *Pagination *Filter *FilterSet *Renderer *Parser *Throttle *Adapter *Storage",
			"has_permission has_object_permission authenticate authenticate_* get_user process_* dispatch get_paginated_* paginate_queryset filter filter_queryset "+
				"render parse allow_request is_open_for_signup *_social_login populate_user save_user _open _save url exists get_available_name"),
		of("AppConfig *Command", "ready handle add_arguments"),
		of("*Consumer *Task TaskSet *User", "connect disconnect receive receive_json run on_* after_return before_start"),
		of("Thread Process *Handler *Formatter *Encoder *Decoder HTMLParser *Visitor *Transformer Cmd Action", "run emit format default handle handle_* visit_* generic_visit do_* on_* log_message"),
		of("BaseModel BaseSettings TypeDecorator", "model_post_init settings_customise_sources process_*"),
		of("Module *Dataset LightningModule Spider *ObjectType Mutation", "forward *_step configure_optimizers parse start_requests resolve_* mutate"),
		in(`(?i)middleware`, "Django", "process_view process_exception process_template_response process_request process_response"),
		{Define: "get_*", Name: serializerField},
		exported(`/(conf|gunicorn[\w.]*)\.py$`, "the tool that reads this file", "setup on_* when_ready pre_* post_* worker_*"),
	},
}

// serializerField reads get_total beside total = SerializerMethodField(), and an override of it in a subclass.
func serializerField(m link.Match) string {
	if !m.Class().Ok() {
		return ""
	}
	name := strings.TrimPrefix(m.Word, "get_")
	for _, field := range m.Member(m.Site, eval.Instance(m.Class()), name, 0).Targets {
		if field.Site(field.Decl().Value).Name() == "SerializerMethodField" {
			return "called for the serializer's field " + name
		}
	}
	return ""
}

var ruby = &link.Framework{
	Languages: []string{"Ruby"},
	Callbacks: []link.Rule{
		{Define: "method_missing respond_to_missing? const_missing included extended inherited prepended initialize_copy coerce to_str to_ary to_proc " +
			"to_hash hash eql? == === <=> + - << marshal_dump marshal_load encode_with init_with", Name: link.Text("called by Ruby")},
		in(`/(app|lib)/`, "Rails", "to_param to_partial_path to_model to_key as_json to_json serializable_hash cache_key cache_version persisted? model_name "+
			"human_attribute_name read_attribute_for_validation default_url_options default_scope table_name_prefix"),
		in(`/controllers/`, "Rails", "handle_unverified_request verify_authenticity_token append_info_to_payload after_*_path_for"),
		in(`(?i)middleware`, "Rack", "call"),
		in(`/(jobs|workers|sidekiq)/`, "the queue of jobs", "perform"),
		in(`/channels/`, "Action Cable", "subscribed unsubscribed receive connect disconnect"),
		in(`/policies/`, "Pundit", "*[?] resolve"),
		in(`/mailers/previews/|/generators/`, "Rails", "*"),
		of("*Validator", "validate validate_each"),
		of("Value *Type *Scrubber *Formatter", "cast serialize deserialize scrub call"),
		{Define: "*", Name: massAssigned},
	},
}

// massAssigned reads a model's writer, which update(params) calls for a key of its name.
func massAssigned(m link.Match) string {
	if m.Class().Ok() && m.Def.Is(facts.Setter) && !m.Def.Is(facts.Private|facts.Static) && slices.Contains(m.LibraryBases(m.Class()), "Base") {
		return "may be called by Active Record, to assign an attribute"
	}
	return ""
}

var php = &link.Framework{
	Languages: []string{"PHP"},
	Callbacks: []link.Rule{
		of("*ServiceProvider *PanelProvider", "register boot provides map gate panel"),
		of("FormRequest", "authorize rules messages attributes prepareForValidation passedValidation withValidator after failed*"),
		of("Model Authenticatable User Pivot", "boot booted booting casts get*Attribute set*Attribute getRouteKey* getKey* getIncrementing getTable getMorphClass getAuth* serializeDate searchIndexShouldBeUpdated makeAllSearchableUsing sendPasswordResetNotification resolveRouteBinding newFactory newEloquentBuilder "+
			"newCollection toSearchableArray searchableAs shouldBeSearchable routeNotificationFor* receivesBroadcast* prunable"),
		of("Notification Mailable", "via to[A-Z]* build envelope content attachments headers shouldSend"),
		of("*Resource *ResourceCollection", "toArray with withResponse form table infolist get[A-Z]*"),
		of("ShouldQueue Should*", "handle failed middleware backoff retryUntil tags uniqueId broadcast*"),
		of("Command *Kernel Handler ExceptionHandler", "handle configure execute interact initialize schedule commands register report render"),
		of("Component", "render mount boot booted hydrate* dehydrate* updated* updating* rules messages shouldRender get*Property"),
		of("Factory Seeder", "definition configure run"),
		of("*Rule CastsAttributes Scope", "passes message validate get set apply"),
		of("AbstractType *Extension Voter *Authenticator Constraint* Fixture *Bundle EventSubscriberInterface", "build* configureOptions getFilters getFunctions "+
			"supports* vote* authenticate on[A-Z]* validate load getSubscribedEvents getBlockPrefix getParent"),
		of("Countable IteratorAggregate Iterator ArrayAccess JsonSerializable Arrayable Responsable Htmlable", "count getIterator current key next rewind valid offset* jsonSerialize toArray toResponse toHtml"), //nolint:misspell // Laravel's own name
		of("*Users *Passwords *Emails", "credentials rules username validator create guard redirectTo authenticated registered loggedOut send*Response show*Form"),
		in(`/Livewire/`, "Livewire, for its view", "[a-z]*"),
		in(`/Middleware/`, "Laravel", "handle terminate redirectTo hosts share version"),
		in(`/(Listeners|Jobs|Actions|Pipes)/`, "Laravel", "handle failed subscribe"),
		in(`/Policies/`, "Laravel's gate", "[a-z]*"),
		in(`/Observers/`, "Eloquent", "*ing *ed"),
		in(`/Exceptions/`, "Laravel", "render report context"),
		in(`(?i)Composer`, "Laravel", "compose"),
		in(`/(Concerns|Traits)/`, "Eloquent", "boot[A-Z]* initialize[A-Z]* get*Attribute set*Attribute"),
		{Define: "*", Name: eloquentMember},
	},
}

// eloquentMember reads a relation or an accessor, which code reads as a property.
func eloquentMember(m link.Match) string {
	u, result := m.Def.Unit, m.Def.Site(m.Def.Decl().Type).Head().Name()
	const relations link.Words = "HasOne HasMany HasOneThrough HasManyThrough BelongsTo BelongsToMany MorphTo MorphOne MorphMany MorphToMany"
	makesRelation := func(x facts.Expr) bool { return x.In == m.Def.ID && x.IsCall() && relations.Has(u.String(x.Name)) }
	switch result = result[strings.LastIndexByte(result, '\\')+1:]; {
	case result == "Attribute":
		return "an accessor of Eloquent"
	case relations.Has(result), slices.ContainsFunc(u.Exprs, makesRelation):
		return "a relation of Eloquent"
	}
	return ""
}

var javascript = &link.Framework{
	Languages: []string{"TypeScript"},
	Callbacks: []link.Rule{
		of("Component PureComponent", "render component* UNSAFE_* shouldComponentUpdate getDerivedState* getSnapshotBeforeUpdate getInitialProps"),
		of("*Element", "*Callback observedAttributes render updated firstUpdated willUpdate createRenderRoot"),
		of("Controller", "initialize connect disconnect *Connected *Disconnected *ValueChanged"),
		{Define: "*", File: regexp.MustCompile(`[_-]controller\.[jt]s$`), Name: stimulusAction},
		of("Readable Writable Duplex Transform", "_read _write _writev _transform _flush _final _destroy"),
		of("*Strategy *Guard *Filter *Middleware *Host *Gateway* *Adapter *Factory *Interface ControlValueAccessor Extension",
			"validate canActivate handleRequest getRequest getTracker catch use process handleConnection handleDisconnect afterInit create[A-Z]* "+
				"defaultMessage writeValue registerOn* setDisabledState on[A-Z]* before[A-Z]* after[A-Z]*"),
		decorated("Component Directive Injectable Pipe NgModule", "ng[A-Z]* transform intercept resolve canActivate* canDeactivate canMatch"),
		decorated("Injectable Module Controller Processor WebSocketGateway", "onModule* onApplication* beforeApplicationShutdown configure"),
		exported(`\.config\.[cm]?[jt]s$|\.stories\.[jt]sx?$|/gatsby-\w+\.[jt]sx?$`, "the tool that reads this file", "default on[A-Z]* createPages"),
		exported(`/extension\.[jt]s$`, "the editor", "activate deactivate"),
	},
}

// stimulusAction reads a method that a page names, as in data-action="click->clipboard#copy".
func stimulusAction(m link.Match) string {
	if !slices.Contains(m.LibraryBases(m.Class()), "Controller") {
		return ""
	}
	words, action := []source.Word{source.NewWord(m.Word)}, regexp.MustCompile(`\w#`+regexp.QuoteMeta(m.Word)+`\b`)
	for _, f := range m.Files() {
		if f.Language.Sees(m.Def.Language()) || f.IsTest() || !f.MayHoldAny(words) {
			continue
		}
		if content, _ := f.Read(nil); action.Match(content) {
			return "an action of Stimulus in " + f.Path
		}
	}
	return ""
}

var next = &link.Framework{
	Languages: []string{"TypeScript"},
	When:      `"next" next/`,
	Callbacks: []link.Rule{
		exported(`/app/(.*/)?(page|layout|template|loading|error|global-error|not-found|default|route|sitemap|robots|manifest|[\w-]*icon|[\w-]*-image)\.[jt]sx?$`,
			"Next.js", "default generate*"),
		exported(`/pages/`, "Next.js", "default getServerSideProps getStaticProps getStaticPaths reportWebVitals"),
		exported(`/(middleware|proxy|instrumentation(-client)?|mdx-components)\.[jt]sx?$`, "Next.js", "default middleware proxy register on[A-Z]* useMDXComponents"),
	},
}

var svelteKit = &link.Framework{
	Languages: []string{"TypeScript"},
	Callbacks: []link.Rule{
		exported(`/\+(page|layout|server)(\.server)?\.[jt]s$`, "SvelteKit", "load actions entries fallback"),
		exported(`/src/hooks(\.server|\.client)?\.[jt]s$`, "SvelteKit", "handle handleError handleFetch init reroute transport"),
		exported(`/src/params/`, "SvelteKit", "match"),
	},
}

var remix = &link.Framework{
	Languages: []string{"TypeScript"},
	When:      "@remix-run/ @react-router/",
	Callbacks: []link.Rule{
		exported(`/app/(routes/|root\.|entry\.)`, "React Router", "default loader action clientLoader clientAction meta links headers shouldRevalidate ErrorBoundary HydrateFallback Layout"),
	},
}

var jvm = &link.Framework{
	Languages: []string{"Java", "Kotlin"},
	Callbacks: []link.Rule{
		decorated("Entity MappedSuperclass Embeddable Document TableName ConfigurationProperties XmlRootElement JsonInclude JsonIgnoreProperties", "get[A-Z]* set[A-Z]* is[A-Z]*"),
		in(`(?i)(Dto|Vo|Request|Response|Properties)\.java$`, "a serialiser", "get[A-Z]* set[A-Z]* is[A-Z]*"),
		// Java does not make a method say that it overrides.
		of("Runnable Thread Callable *Task *Filter *Listener *Interceptor *Bean *Aware *Configurer *Converter *Validator",
			"run call doFilter* init destroy on[A-Z]* preHandle postHandle afterCompletion afterPropertiesSet setApplicationContext convert isValid initialize"),
	},
}

var dotnet = &link.Framework{
	Languages: []string{"C#"},
	Callbacks: []link.Rule{
		in(`Startup\.cs$`, "ASP.NET", "Configure Configure*"),
		in(`(Middleware|ViewComponent|Component)\w*\.cs$|/ViewComponents/`, "ASP.NET", "Invoke InvokeAsync"),
		of("PageModel", "OnGet* OnPost* OnPut* OnDelete*"),
		of("ViewComponent", "Invoke InvokeAsync"),
		of("Hub", "*"),
		of("I*Filter IHostedService IHealthCheck I*Provider I*Factory I*Transformer IEndpoint I*Behavior I*Comparer IEquatable IEnumerable I*Disposable IValidatableObject I*Binder",
			"On[A-Z]* Apply StartAsync StopAsync CheckHealthAsync Create* Transform* AddRoute Handle HandleAsync Compare GetEnumerator DisposeAsync Validate Bind*"),
		of("MonoBehaviour", "Awake Start *Update On[A-Z]*"),
	},
}

var golang = &link.Framework{
	Languages: []string{"Go"},
	Callbacks: []link.Rule{
		in(`\.pb\.go$`, "the protobuf library", "Reset ProtoMessage ProtoReflect Descriptor EnumDescriptor Number Type"),
		in(`\.go$`, "a library, through its interface", "Header WriteHeader Hijack Timeout Temporary LogValue Enabled WithAttrs WithGroup GobEncode GobDecode "+
			"TableName GormDataType Before[CSUD]* After[CSUDF]* Describe Collect Reconcile DeepCopyObject FilterValue"),
	},
}

var rust = &link.Framework{
	Languages: []string{"Rust"},
	Callbacks: []link.Rule{{Define: "*", Name: inAttribute}},
}

var attributeValue = regexp.MustCompile(`#\[(\w+)\([^\]]*\]`)

// inAttribute reads a function that an attribute in its file hands to a macro, as #[serde(default = "Logs::enabled")] does.
func inAttribute(m link.Match) string {
	type key struct{ file *eval.File }
	macros := eval.Memo(m.World, key{m.Def.Unit.Source}, func() map[string]string {
		byFunction := map[string]string{}
		for _, attribute := range attributeValue.FindAllSubmatch(m.Content(), -1) {
			for _, option := range attributeOption.FindAllSubmatch(attribute[0], -1) {
				byFunction[string(option[1])] = string(attribute[1])
			}
		}
		return byFunction
	})
	if macro := macros[m.Word]; macro != "" {
		return "named in #[" + macro + "]"
	}
	return ""
}

var attributeOption = regexp.MustCompile(`\b(?:default\w*|\w*with|\w+_if|\w*parser|\w*help|function|custom|getter|handler)\s*=\s*"?(?:\w+::)*(\w+)"?\s*[,()]`)
