@tool
extends EditorExportPlugin
## Exports the pack and the assets folder byte for byte, whatever the preset selects.
## Godot alone would leave out the files that it does not know, and convert the images.


func _get_name() -> String:
	return "libkkhuman"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	var paths := PackedStringArray([KKHLibrary.get_pack_path()])
	var folder := KKHLibrary.get_assets_folder()
	for file: String in KKHLibrary.list_files(folder):
		paths.append(folder.path_join(file))
	for path: String in paths:
		if path.begins_with("res://"):
			add_file(path, FileAccess.get_file_as_bytes(path), false)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path == KKHLibrary.get_pack_path():
		skip()
