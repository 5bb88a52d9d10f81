package graph

import (
	"ripple/graph/internal/framework/argparse"
	"ripple/graph/internal/framework/aspnet"
	"ripple/graph/internal/framework/cobra"
	"ripple/graph/internal/framework/commander"
	"ripple/graph/internal/framework/convention"
	"ripple/graph/internal/framework/django"
	"ripple/graph/internal/framework/fileroutes"
	"ripple/graph/internal/framework/flask"
	"ripple/graph/internal/framework/grpc"
	"ripple/graph/internal/framework/jaxrs"
	"ripple/graph/internal/framework/laravel"
	"ripple/graph/internal/framework/nestjs"
	"ripple/graph/internal/framework/program"
	"ripple/graph/internal/framework/rails"
	"ripple/graph/internal/framework/request"
	"ripple/graph/internal/framework/router"
	"ripple/graph/internal/framework/server"
	"ripple/graph/internal/framework/spring"
	"ripple/graph/internal/framework/symfony"
	"ripple/graph/internal/framework/templates"
	"ripple/graph/internal/link"
)

// frameworks is the one place that names the frameworks. Where two describe one place, the earlier wins.
var frameworks = append([]*link.Framework{
	argparse.Framework,
	aspnet.Framework,
	cobra.Framework,
	commander.Framework,
	django.Framework,
	fileroutes.Framework,
	fileroutes.Pages,
	flask.Framework,
	grpc.Framework,
	jaxrs.Framework,
	laravel.Framework,
	nestjs.Framework,
	program.Framework,
	rails.Framework,
	server.Framework,
	spring.Framework,
	symfony.Framework,
	// These go by shapes that many libraries share, so they come last.
	convention.Framework,
	request.Framework,
	router.Framework,
}, templates.Frameworks...)
