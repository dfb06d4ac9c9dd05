//go:build !linux

package main

func threadUsage() usage { return usage{} }
func keepCollectorAway() {}
func pin(int)            {}

// A real call lets the collector stop a thread that spins here.
//
//go:noinline
func yieldCore() {}
