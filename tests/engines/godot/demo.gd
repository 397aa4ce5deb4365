extends "suite.gd"
## The creator and the demo, by their own controls.

const SAVES := "user://creator_test"


func test_the_creator() -> void:
	var creator := await _open_creator()
	var before := creator.get_code()
	var tabs: ItemList = creator.get_node("%Tabs")
	for item: int in tabs.item_count:
		if tabs.is_item_selectable(item):
			tabs.item_selected.emit(item)
			var shown := creator.get_node("%Controls").get_child_count() > 0
			expect(shown or creator.get_node("%Cast").visible, tabs.get_item_text(item) + " has controls")
	expect(creator.get_code() == before, "looking changes nothing")

	await _search(creator, "nose width")
	var slider: HSlider = creator.get_node("%Controls").find_children("*", "HSlider", true, false)[0]
	var level := creator.stage.person.bake.levels[0]
	slider.drag_started.emit()
	for share: float in [0.7, 0.8, 0.9]:
		slider.ratio = share
		await process_frame
	slider.drag_ended.emit(true)
	await process_frame
	expect(creator.get_code() != before and level.updated_bytes > 0, "a drag moves the figure")
	creator.get_node("%Undo").pressed.emit()
	expect(creator.get_code() == before, "and is one step to undo")

	await _search(creator, "fedora")
	for button: Button in creator.get_node("%Controls").find_children("*", "Button", true, false):
		if button.text == "Fedora":
			button.pressed.emit()
	var made: Array[KKHLook] = []
	creator.done.connect(made.append)
	creator.get_node("%Done").pressed.emit()
	expect(made and "fedora" in made[0].get_items(KKHLook.Slot.CLOTHES), "Done gives the look")
	var again := await _open_creator(false)
	expect(again.get_code() == creator.get_code(), "and the next creator starts from its save")


func test_pulling_the_face() -> void:
	var creator := await _open_creator()
	var before := creator.get_code()
	var person := creator.stage.person
	var eyes := KKHSocket.new()
	eyes.place = KKHSocket.Place.EYES
	person.add_child(eyes)
	creator.stage.show_view(2)
	for frame: int in 40:
		await process_frame
	var nose := creator.stage.studio.camera.unproject_position(eyes.position + Vector3(0.0, -0.035, 0.03))
	var press := InputEventMouseButton.new()
	press.button_index = MOUSE_BUTTON_LEFT
	press.position = nose
	press.pressed = true
	creator.stage._gui_input(press)
	expect("nose" in creator.get_node("%Part").text.to_lower(), "the part is named")
	var move := InputEventMouseMotion.new()
	move.button_mask = MOUSE_BUTTON_MASK_LEFT
	move.position = nose + Vector2(0.0, 8.0)
	creator.stage._gui_input(move)
	press.pressed = false
	creator.stage._gui_input(press)
	expect(creator.get_code() != before, "and follows the pointer")


func test_the_cast() -> void:
	var creator := await _open_creator()
	creator.show_tab(-2)
	creator.get_node("%PersonName").text = "[b]Guard[/b]"
	creator.get_node("%Actions/Add").pressed.emit()
	var again := await _open_creator(false)
	again.show_tab(-2)
	var people: ItemList = again.get_node("%People")
	expect(people.item_count == 1 and people.get_item_text(0) == "[b]Guard[/b]", "a name is kept as text")


func test_a_second_process_sees_the_same_person() -> void:
	var square: Node = load("res://square.tscn").instantiate()
	root.add_child(square)
	square.enter(expected("person").code, 0, false)
	var report := ProjectSettings.globalize_path("user://joiner.txt")
	DirAccess.remove_absolute(report)
	var arguments := [
		"--headless", "--path", ProjectSettings.globalize_path("res://"), "--script", "tests/joiner.gd"
	]
	var process := OS.create_process(
		OS.get_environment("GODOT"), arguments + ["--", str(square.port), report]
	)
	var deadline := Time.get_ticks_msec() + 90_000
	var players := 0
	while OS.is_process_running(process) and Time.get_ticks_msec() < deadline:
		players = maxi(players, square.get_node("Players").get_child_count())
		OS.delay_msec(50)
		await process_frame
	if OS.is_process_running(process):
		OS.kill(process)
	await settle(square.me)
	expect(players == 2, "the host sees the other player")
	expect(
		FileAccess.get_file_as_string(report) == square.me.get_hash(), "who baked the host to the same hash"
	)
	expect(square.get_node("Crowd").get_child_count() == 100, "among 100 others")
	square.free()


func _open_creator(afresh := true) -> KKHCreator:
	DirAccess.make_dir_recursive_absolute(SAVES)
	for file: String in DirAccess.get_files_at(SAVES) if afresh else PackedStringArray():
		DirAccess.remove_absolute(SAVES.path_join(file))
	var creator: KKHCreator = load("res://addons/kkhuman/creator/creator.tscn").instantiate()
	creator.save_path = SAVES.path_join("player.kkhuman")
	root.size = Vector2i(1280, 720)
	stage.add_child(creator)
	await process_frame
	return creator


func _search(creator: KKHCreator, words: String) -> void:
	creator.get_node("%Search").text = words
	creator.get_node("%Search").text_changed.emit(words)
	await process_frame
	await process_frame
