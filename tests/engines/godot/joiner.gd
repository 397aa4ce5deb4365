extends SceneTree
## The demo's second process. After "--" come the host's port, and a file for the host's hash.


func _initialize() -> void:
	_join.call_deferred(OS.get_cmdline_user_args())


func _join(arguments: PackedStringArray) -> void:
	var square: Node = load("res://square.tscn").instantiate()
	square.get_node("Crowd").free()
	root.add_child(square)
	square.enter(KKHLook.random(1).code, arguments[0].to_int(), true)
	while not square.get_player(1) or not square.get_player(1).is_settled():
		await process_frame
	FileAccess.open(arguments[1], FileAccess.WRITE).store_string(square.get_player(1).get_hash())
	quit()
