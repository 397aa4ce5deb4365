extends SceneTree
## Runs each test_ method of a script that extends it, or those named after "--".
## An error or a warning that a test does not ask for with take_errors() fails it,
## unless it is one of the library's notes.


class Listener:
	extends Logger

	var heard := PackedStringArray()
	var notes := PackedStringArray()
	var lock := Mutex.new()

	func _log_error(
		_function: String,
		file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_traces: Array[ScriptBacktrace]
	) -> void:
		lock.lock()
		var list := notes if file == "libkkhuman" else heard
		list.append(rationale if rationale else code)
		lock.unlock()


var stage: Node3D

var _listener := Listener.new()
var _failed := false


func _initialize() -> void:
	OS.add_logger(_listener)
	_run.call_deferred()


func expect(holds: bool, what: String) -> void:
	if not holds:
		_failed = true
		print("  FAILED: ", what)


func expect_at_most(value: float, most: float, what: String) -> void:
	print("  %s: %s (at most %s)" % [what, String.num(value, 4), most])
	expect(value <= most, what)


func take_errors() -> String:
	var text := "\n".join(_listener.heard)
	_listener.heard.clear()
	return text


func take_notes() -> String:
	var text := "\n".join(_listener.notes)
	_listener.notes.clear()
	return text


## What expect.sh had the native programs write.
func expected(title: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string("res://tests/expected/%s.json" % title))


func add_person(code: String, settings := {}) -> KKHPerson:
	var person := KKHPerson.new()
	for key: String in settings:
		person.set(key, settings[key])
	person.code = code
	stage.add_child(person)
	return person


func settle(person: KKHPerson) -> void:
	# Drawing without a GPU would take the cores from the bake.
	RenderingServer.render_loop_enabled = false
	while not person.is_settled():
		OS.delay_msec(5)
		await process_frame
	RenderingServer.render_loop_enabled = true


func budgets(presets: Array) -> Array[KKHBudget]:
	var list: Array[KKHBudget] = []
	list.assign(presets.map(KKHBudget.named))
	return list


func vector(list: Array, index := 0) -> Vector3:
	return Vector3(list[3 * index], list[3 * index + 1], list[3 * index + 2])


func _run() -> void:
	var chosen := OS.get_cmdline_user_args()
	var counts := [0, 0]
	for method: Dictionary in get_method_list():
		var title: String = method.name
		if not title.begins_with("test_") or (chosen and title not in chosen):
			continue
		print(title)
		_failed = false
		stage = Node3D.new()
		root.add_child(stage)
		await call(title)
		root.remove_child(stage)
		await process_frame
		stage.free()
		var errors := take_errors()
		expect(errors.is_empty(), "unexpected: " + errors)
		counts[int(_failed)] += 1
	print("%d passed, %d failed" % counts)
	OS.remove_logger(_listener)
	quit(0 if counts[0] and not counts[1] else 1)
