package host_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"ripple/graph/internal/host"
	"ripple/graph/internal/host/astro"
	"ripple/graph/internal/host/blade"
	"ripple/graph/internal/host/erb"
	"ripple/graph/internal/host/notebook"
	"ripple/graph/internal/host/razor"
	"ripple/graph/internal/host/svelte"
	"ripple/graph/internal/host/vue"
)

func TestAnyTextCanBeTranslated(t *testing.T) {
	parts := strings.Split(`{{,}},{,},(,),[,],.,:,=,",',a, ,`+"\n"+`,<,>,/,<A,</A>,<x-a,<script>,<template>, v-for=", #a=", :,@,@if,@code,@model ,@php,<%,%>,---,- if ,`+
		`{#each ,{#await ,{#snippet ,{/a}, as ,$,\,{"cells":[{"cell_type":"code"`, ",")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var src strings.Builder
		for range random.IntN(14) {
			src.WriteString(parts[random.IntN(len(parts))])
		}
		for _, h := range []host.Host{astro.Host, blade.Host, erb.Host, erb.Indented, notebook.Host, razor.Host, svelte.Host, vue.Host} {
			func() {
				defer func() {
					if failure := recover(); failure != nil {
						t.Fatalf("%s: %q: %v", h.Name, src.String(), failure)
					}
				}()
				h.Translate(&host.Code{Source: src.String()})
			}()
		}
	}
}
