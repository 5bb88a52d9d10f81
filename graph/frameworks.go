package graph

import (
	"slices"

	"ripple/graph/internal/framework/activerecord"
	"ripple/graph/internal/framework/android"
	"ripple/graph/internal/framework/argparse"
	"ripple/graph/internal/framework/aspnet"
	"ripple/graph/internal/framework/byname"
	"ripple/graph/internal/framework/callback"
	"ripple/graph/internal/framework/cobra"
	"ripple/graph/internal/framework/commander"
	"ripple/graph/internal/framework/convention"
	"ripple/graph/internal/framework/django"
	"ripple/graph/internal/framework/djangoorm"
	"ripple/graph/internal/framework/eloquent"
	"ripple/graph/internal/framework/environment"
	"ripple/graph/internal/framework/event"
	"ripple/graph/internal/framework/fileroutes"
	"ripple/graph/internal/framework/flask"
	"ripple/graph/internal/framework/gorm"
	"ripple/graph/internal/framework/grpc"
	"ripple/graph/internal/framework/jaxrs"
	"ripple/graph/internal/framework/jpa"
	"ripple/graph/internal/framework/kysely"
	"ripple/graph/internal/framework/laravel"
	"ripple/graph/internal/framework/lifecycle"
	"ripple/graph/internal/framework/mybatis"
	"ripple/graph/internal/framework/nestjs"
	"ripple/graph/internal/framework/prisma"
	"ripple/graph/internal/framework/program"
	"ripple/graph/internal/framework/protobuf"
	"ripple/graph/internal/framework/rails"
	"ripple/graph/internal/framework/request"
	"ripple/graph/internal/framework/router"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/framework/server"
	"ripple/graph/internal/framework/setting"
	"ripple/graph/internal/framework/spring"
	"ripple/graph/internal/framework/sqlalchemy"
	"ripple/graph/internal/framework/symfony"
	"ripple/graph/internal/framework/templates"
	"ripple/graph/internal/framework/translation"
	"ripple/graph/internal/framework/trpc"
	"ripple/graph/internal/link"
)

// frameworks is the one place that names the frameworks. Where two describe one place, the earlier wins.
var frameworks = slices.Concat([]*link.Framework{
	argparse.Framework,
	aspnet.Framework,
	cobra.Framework,
	commander.Framework,
	django.Framework,
	fileroutes.Framework,
	fileroutes.Pages,
	fileroutes.Remix,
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
	trpc.Framework,
	// These describe the names of data, settings and messages.
	activerecord.Framework,
	android.Resources,
	android.Room,
	djangoorm.Framework,
	eloquent.Framework,
	environment.Framework,
	event.Framework,
	gorm.Framework,
	jpa.Framework,
	kysely.Framework,
	mybatis.Framework,
	prisma.Framework,
	protobuf.Framework,
	schema.Framework,
	sqlalchemy.Framework,
	translation.Framework,
	setting.Django,
	setting.DotNet,
	setting.Laravel,
	setting.Spring,
	translation.Laravel,
	translation.Rails,
	// These go by shapes that many libraries share, so they come last.
	convention.Framework,
	request.Framework,
	router.Framework,
}, templates.Frameworks, byname.Frameworks, lifecycle.Frameworks, []*link.Framework{callback.Framework})
