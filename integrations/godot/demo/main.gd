extends Node
## Make a character, then walk them through the square.
##
## After "--" on the command line, --code=CODE skips the creator, and --port=N names the port on 127.0.0.1.
## The first process hosts there, and one with --join joins it.

const SQUARE := preload("res://square.tscn")

var options: Dictionary[String, String]


func _enter_tree() -> void:
	for argument: String in OS.get_cmdline_user_args():
		options[argument.get_slice("=", 0)] = argument.get_slice("=", 1)
	if "--code" in options:
		$Creator.free()
		_enter_square.call_deferred(options["--code"])
	else:
		$Creator.done.connect(_on_done)


func _on_done(look: KKHLook) -> void:
	$Creator.hide()
	$Creator.queue_free()
	_enter_square(look.code)


func _enter_square(code: String) -> void:
	var square := SQUARE.instantiate()
	add_child(square)
	square.enter(code, options.get("--port", "0").to_int(), "--join" in options)
