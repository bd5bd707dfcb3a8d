package main

func toolCommands() []command { return nil }
