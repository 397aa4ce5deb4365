extends "suite.gd"
## What needs no renderer.

const NOSE := "nose/nose-scale-horiz-decr|incr"

var code: String = expected("person").code


func test_hash_equals_the_native_one() -> void:
	var person := add_person(code)
	var extra := add_person(code, {"budgets": budgets([KKHBudget.Preset.CROWD])})
	expect(person.bake == null and not person.is_settled(), "the bake is not on this thread")
	await settle(person)
	await settle(extra)
	expect(person.get_hash() == expected("info").hash, "at full detail")
	expect(extra.get_hash() == expected("crowd").hash, "under a budget")
	expect(person.code == code, "the code reads back")


func test_the_last_of_many_codes_wins() -> void:
	var person := add_person(code)
	for draw: int in 6:
		person.code = KKHLook.random(draw).code
		add_person(code).queue_free()
		await process_frame
	person.code = code
	await settle(person)
	expect(person.get_hash() == expected("info").hash, "who is shown")


func test_a_look_replaced_during_its_bake_is_never_shown() -> void:
	var person := add_person(KKHLook.random(1).code)
	var pooled := add_person(code)
	await pooled.baking
	await process_frame
	stage.remove_child(pooled)
	pooled.look = null
	person.code = code
	await person.baked
	expect(person.get_hash() == expected("info").hash, "who is there at the first signal")
	while KKHBake._running:
		await process_frame
	stage.add_child(pooled)
	await settle(pooled)
	expect(pooled.bake == null, "nobody, with no look")


func test_wrinkles_and_the_hairs_alpha_reach_godot() -> void:
	var person := add_person(code)
	person.look.set_slider("macrodetails/Age", 1.0)
	person.look.add_item(KKHLook.Slot.HAIR, "undercut")
	await settle(person)
	var mesh: ArrayMesh = person.get_mesh_instances()[0].mesh
	var skin: StandardMaterial3D = mesh.surface_get_material(mesh.surface_find_by_name("skin"))
	expect(skin.normal_enabled and skin.normal_scale > 4.0, "old skin scales its normal map")
	var surface := mesh.surface_find_by_name("hair")
	var hair: StandardMaterial3D = mesh.surface_get_material(surface)
	var colours := Array(mesh.surface_get_arrays(surface)[Mesh.ARRAY_COLOR])
	expect(colours.any(func(colour: Color) -> bool: return colour.a < 0.9), "the hair's vertices have alpha")
	expect(hair.vertex_color_use_as_albedo and hair.transparency != 0, "and its material heeds it")


func test_an_edit_during_a_bake_is_kept() -> void:
	var person := add_person(code)
	await process_frame
	person.look.set_slider(NOSE, 0.75)
	person.look.wear("cap", Color.RED)
	await settle(person)
	var fresh := add_person(code, {})
	fresh.look = person.look.duplicate()
	expect(fresh.bake_now() == OK and fresh.get_hash() == person.get_hash(), "equals a fresh bake")
	expect(person.get_hash() != expected("info").hash, "and is someone else")


func test_errors_are_godots_and_change_nothing() -> void:
	var person := add_person(code)
	var heard: Array[int] = []
	person.failed.connect(func(error: Error, _message: String) -> void: heard.append(error))
	expect(person.set_code(code.left(-3)) == ERR_PARSE_ERROR, "a code that is cut short")
	expect(heard == [ERR_PARSE_ERROR] and "libkkhuman" in take_errors(), "is signalled and pushed")
	expect(person.look.wear("jeens") == ERR_DOES_NOT_EXIST and "jeans" in take_errors(), "a garment")
	expect(person.look.set_slider("nose", 1.0) != OK and take_errors() != "", "a slider")
	expect(person.look.set_slider(NOSE, NAN) == ERR_INVALID_PARAMETER and take_errors() != "", "NaN")
	expect(
		person.look.set_item_property(KKHLook.Slot.HAIR, "root", 1.0) != OK and take_errors() != "", "a type"
	)
	expect(person.look.load_file("res://nobody.kkhuman") != OK and "nobody" in take_errors(), "a file")
	expect(KKHLibrary.open("res://project.godot") != OK and "project.godot" in take_errors(), "a pack")
	await settle(person)
	expect(person.get_hash() == expected("info").hash, "the person is as before")
	var tiny := KKHBudget.new()
	tiny.triangles = 5
	person.budgets = [tiny]
	await settle(person)
	expect(heard.size() == 2 and "triangles" in take_errors(), "a bake that fails on a worker")
	expect(person.get_hash() == expected("info").hash, "leaves the person too")


func test_a_missing_garment_is_a_warning() -> void:
	var person := add_person(code)
	person.look.add_item(KKHLook.Slot.CLOTHES, "spacesuit")
	await settle(person)
	expect(person.bake != null and "spacesuit" in take_notes(), "the person is baked without it")


func test_a_look_is_saved_exactly() -> void:
	var look := KKHLook.from_code(code)
	look.set("sliders/" + NOSE, 0.123456)
	look.set("clothes/hat", "cap")
	look.set("clothes/cap/colour", Color.RED)
	look.set("hair/item", "bob")
	expect(look.get("clothes/hat") == "cap" and look.get("hair/item") == "bob", "properties read back")
	expect(look.get_item_property(KKHLook.Slot.CLOTHES, "colour", "cap") == Color.RED, "a colour")
	for extension: String in ["tres", "res", "kkhuman", "mhm"]:
		var path := "user://look." + extension
		expect(ResourceSaver.save(look, path) == OK, "saves as " + extension)
		var loaded: KKHLook = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
		expect(loaded.code == look.code and loaded.get_slider(NOSE) == look.get_slider(NOSE), extension)


func test_the_inspector_lists_and_can_undo() -> void:
	var look := KKHLook.from_code(code)
	var listed := func() -> Array:
		return look.get_property_list().map(func(entry: Dictionary) -> String: return entry.name)
	expect(["code", "sliders/" + NOSE, "clothes/t-shirt/colour"].all(listed.call().has), "what it shows")
	var linked := look._get_linked_undo_properties("clothes/dress", "gown")[0]
	var before: Variant = look.get(linked)
	look.set("clothes/dress", "gown")
	expect(
		look.get("clothes/top") == "(none)" and "clothes/gown/fit" in listed.call(),
		"a dress displaces the top"
	)
	look.set(linked, before)
	expect(look.code == code, "and undoing it brings that back")


func test_a_save_that_cannot_be_read_is_not_lost() -> void:
	var look := KKHLook.new()
	look.saved = '{"format": "from a later release"}'
	expect(take_errors() != "" and look.saved == '{"format": "from a later release"}', "it is kept")


func test_instances_of_a_scene_do_not_share_a_look() -> void:
	var person := add_person(code)
	await settle(person)
	var scene := PackedScene.new()
	scene.pack(person)
	var twins: Array[KKHPerson] = [scene.instantiate(), scene.instantiate()]
	twins[0].look.set_slider(NOSE, 1.0)
	twins.map(stage.add_child)
	await settle(twins[1])
	expect(twins[1].get_hash() == person.get_hash(), "the other is untouched")
	expect(scene.get_state().get_node_count() == 1, "no mesh is saved in the scene")


func test_the_skeleton_is_godots_humanoid() -> void:
	var person := add_person(code, {"animation": &""})
	await settle(person)
	var map := person.get_bone_map()
	var profile := map.profile
	for at: int in profile.bone_size:
		var title := profile.get_bone_name(at)
		if title in [&"LeftEye", &"RightEye", &"Jaw"]:
			continue
		var bone := person.find_bone(map.get_skeleton_bone_name(title))
		var parent := person.get_bone_parent(bone)
		expect(bone >= 0, "has " + title)
		expect(parent < 0 or person.get_bone_name(parent) == profile.get_bone_parent(at), title + "'s parent")
		var turn := person.get_bone_rest(bone).basis.get_rotation_quaternion()
		expect(
			turn.angle_to(profile.get_reference_pose(at).basis.get_rotation_quaternion()) < 0.01,
			title + "'s axes"
		)
	var arm := _place(person, &"LeftHand", true) - _place(person, &"LeftUpperArm", true)
	expect_at_most(rad_to_deg(arm.angle_to(Vector3.RIGHT)), 4.0, "degrees from a T")

	# As the importer would write it: an arm that points ahead, on a skeleton of another name.
	var clip := Animation.new()
	var arm_rest := person.get_bone_rest(person.find_bone("LeftUpperArm")).basis.get_rotation_quaternion()
	clip.add_track(Animation.TYPE_ROTATION_3D)
	clip.track_set_path(0, "%GeneralSkeleton:LeftUpperArm")
	clip.rotation_track_insert_key(0, 0.0, arm_rest * Quaternion(Vector3.BACK, -PI / 2.0))
	person.reset_bone_poses()
	person.add_animation(&"point", clip)
	person.animation = &"point"
	person.player.advance(0.5)
	arm = _place(person, &"LeftHand") - _place(person, &"LeftUpperArm")
	expect(absf(arm.normalized().z) > 0.98, "a retargeted animation plays")


func test_a_modifier_works_on_it() -> void:
	var person := add_person(code)
	await settle(person)
	var target := Node3D.new()
	target.position = Vector3(3.0, 1.5, 3.0)
	stage.add_child(target)
	var modifier := LookAtModifier3D.new()
	person.add_child(modifier)
	modifier.bone_name = "Head"
	modifier.target_node = modifier.get_path_to(target)
	await process_frame
	await person.skeleton_updated
	var ahead := person.get_bone_global_pose(person.find_bone("Head")).basis.z
	expect_at_most(rad_to_deg(ahead.angle_to(target.position - _place(person, &"Head"))), 3.0, "degrees off")


func test_levels_share_a_skeleton_and_people_share_textures() -> void:
	var person := add_person(code, {"budgets": budgets([0, 1, 2])})
	var twins: Array[KKHPerson] = [add_person(code), add_person(code)]
	for each: KKHPerson in twins + [person]:
		await settle(each)
	var levels := person.get_mesh_instances()
	expect(levels.size() == 3 and levels[0].skin == levels[2].skin, "three levels")
	for level: int in 3:
		expect(levels[level].mesh.get_surface_count() <= person.budgets[level].draws, "draws")
		expect(levels[level].visibility_range_begin == [0.0, 6.0, 15.0][level], "where it begins")
		expect(levels[level].visibility_range_end == [6.0, 15.0, 0.0][level], "and ends")
	var textures := twins.map(
		func(twin: KKHPerson) -> Texture2D:
			return twin.get_mesh_instances()[0].get_active_material(0).albedo_texture
	)
	expect(textures[0] != null and textures[0] == textures[1], "one texture for both")


func test_a_mod_with_a_jpeg_skin_and_clips() -> void:
	DirAccess.make_dir_recursive_absolute("user://mod/skins")
	var paint := Image.create_empty(1024, 1024, false, Image.FORMAT_RGB8)
	paint.fill(Color.GREEN)
	paint.save_jpg("user://mod/skins/orc.jpg")
	FileAccess.open("user://mod/skins/orc.mhmat", FileAccess.WRITE).store_string(
		"name orc\ndiffuseTexture orc.jpg\n"
	)
	expect(KKHLibrary.open(KKHLibrary.get_pack_path(), "user://mod") == OK, "it opens")
	var library := KKHLibrary.get_shared()
	var look := KKHLook.new()
	look.add_item(KKHLook.Slot.SKIN, "orc")
	for limits: Array[KKHBudget] in [budgets([]), budgets([KKHBudget.Preset.MOBILE])]:
		var person := add_person(look.code, {"budgets": limits})
		await settle(person)
		var atlas: Image = person.get_mesh_instances()[0].get_active_material(0).albedo_texture.get_image()
		var green := 0
		for at: int in 400:
			var pixel := atlas.get_pixelv(
				Vector2(at % 20, floori(at / 20.0)) * Vector2(atlas.get_size()) / 20.0
			)
			green += int(pixel.g > 0.5 and pixel.r < 0.1)
		expect(green > 40, "the JPEG is decoded, for a texture and for an atlas")

	var known := library.animations.keys()
	expect(library.load_clips("res://tests/expected/clips.bin") == OK, "a .glb's clips load")
	var runner := add_person(code)
	await settle(runner)
	var added := library.animations.keys().filter(func(clip: StringName) -> bool: return clip not in known)
	expect(added.size() == 1 and runner.get_ground_speed(added[0]) > 1.5, "and are fitted")
	expect(
		library.prepare(budgets([KKHBudget.Preset.CROWD])) == OK and library.trim() > 0, "prepare and trim"
	)
	KKHLibrary.open(KKHLibrary.get_pack_path(), KKHLibrary.get_assets_folder())


func _place(person: KKHPerson, title: StringName, at_rest := false) -> Vector3:
	var bone := person.find_bone(title)
	return (person.get_bone_global_rest(bone) if at_rest else person.get_bone_global_pose(bone)).origin
