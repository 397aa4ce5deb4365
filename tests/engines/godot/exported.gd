extends "suite.gd"
## Runs from an exported .pck, with no project folder.


func test_the_pack_and_the_assets_are_exported() -> void:
	expect(not FileAccess.file_exists("res://project.godot"), "this is the export")
	var native := expected("guild_info")
	var person := add_person(expected("guild").code)
	await settle(person)
	expect(KKHLibrary.get_shared().get_content_id() == native.content_id, "every file is as it was")
	expect(person.get_hash() == native.hash and take_notes().is_empty(), "the person wears them")
