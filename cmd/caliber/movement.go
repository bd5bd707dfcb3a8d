package main

func movementCommands() []command { return nil }
