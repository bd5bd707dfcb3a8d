package main

func releaseCommands() []command { return nil }
