@tool
class_name KKHLibrary
extends RefCounted
## What all people share: the pack, the game's own assets, and the clips.
##
## It opens on first use, from the project settings [code]kkhuman/pack[/code] and
## [code]kkhuman/assets[/code]. Call [method open] first to name others, such as a mod's.

const PACK_SETTING := "kkhuman/pack"
const ASSETS_SETTING := "kkhuman/assets"
const DEFAULT_PACK := "res://addons/kkhuman/makehuman.kkhpack"

static var _shared: KKHLibrary
static var _opening := Mutex.new()

## Handles for [KKHNative]. The pack is null if it could not be opened.
var pack: KKHNative
var assets: KKHNative
var wardrobe: KKHNative
var hairstyles: KKHNative
var beards: KKHNative

## The sliders, each with a name, group, label, minimum, maximum and default_value.
var sliders: Array

## For each animation's name: its "clips", its "index" in them, and whether it "loops".
var animations: Dictionary[StringName, Dictionary]


## The library in use. Any thread.
static func get_shared() -> KKHLibrary:
	_opening.lock()
	if not _shared and open(get_pack_path(), get_assets_folder()) != OK:
		_shared = KKHLibrary.new()
	var library := _shared
	_opening.unlock()
	return library


## Opens a pack, and a folder of assets unless that is empty. Looks that exist keep the
## library that they were made with. On failure the one in use stays.
static func open(pack_path: String, assets_folder := "") -> Error:
	var library := KKHLibrary.new()
	var error := library._open(pack_path, assets_folder)
	if error == OK:
		_opening.lock()
		_shared = library
		_opening.unlock()
	return error


static func get_pack_path() -> String:
	return ResourceUID.ensure_path(str(ProjectSettings.get_setting(PACK_SETTING, DEFAULT_PACK)))


static func get_assets_folder() -> String:
	return ProjectSettings.get_setting(ASSETS_SETTING, "")


## The files in a folder and below it, relative to it, without Godot's own.
static func list_files(folder: String) -> PackedStringArray:
	var files := PackedStringArray()
	var directory: DirAccess = DirAccess.open(folder) if folder else null
	if not directory:
		return files
	for file: String in directory.get_files():
		if file.get_extension() not in ["import", "uid"]:
			files.append(file)
	for below: String in directory.get_directories():
		if not directory.is_link(below):
			for file: String in list_files(folder.path_join(below)):
				files.append(below.path_join(file))
	return files


## Pushes this thread's last failure as an error, and returns its code.
static func report(subject := "") -> Error:
	push_error("libkkhuman: %s%s" % [subject + ": " if subject else "", KKHNative.last_message()])
	return KKHNative.last_error() as Error


## A file's bytes. If there are none, it has pushed an error.
static func read(path: String) -> PackedByteArray:
	var bytes := FileAccess.get_file_as_bytes(path)
	if bytes.is_empty():
		var error := FileAccess.get_open_error()
		push_error("libkkhuman: %s: %s" % [path, error_string(error) if error else "it is empty"])
	return bytes


## Adds the clips of a .glb or a .bvh, on any humanoid skeleton, to what people can play.
## To export a .glb as it is, import it as "Keep File".
func load_clips(path: String, loop := true) -> Error:
	var bytes := read(path)
	if bytes.is_empty():
		return ERR_FILE_CANT_OPEN
	var clips := KKHNative.clips_load(bytes, path.get_file())
	if not clips:
		return report()
	_add_clips(clips, loop)
	return OK


## The garments and accessories, each with a name, label, slot and colour.
func get_garments() -> Array:
	return KKHNative.wardrobe_list(wardrobe)


## Each has a name and a label.
func get_hairstyles() -> Array:
	return KKHNative.hairstyles_list(hairstyles)


## Two games whose ids are equal have the same sliders and the same things to wear.
func get_content_id() -> String:
	return KKHNative.pack_content_id(pack, assets)


## Makes everything ready for people with these budgets, so that no bake is slow for being
## the first. It may take seconds: call it on a thread, behind a loading screen.
func prepare(budgets: Array[KKHBudget] = []) -> Error:
	return report() if KKHNative.pack_prepare(pack, assets, {"budgets": budgets}) else OK


## Frees the garments and textures that nobody uses, and returns their bytes.
func trim() -> int:
	return KKHNative.pack_trim(pack)


func _open(pack_path: String, assets_folder: String) -> Error:
	var bytes := read(pack_path)
	if bytes.is_empty():
		return ERR_FILE_CANT_OPEN
	pack = KKHNative.pack_open(bytes)
	if not pack:
		return report(pack_path)
	if assets_folder:
		var error := _open_assets(assets_folder)
		if error != OK:
			return error
	wardrobe = KKHNative.wardrobe_create(assets)
	hairstyles = KKHNative.hairstyles_create(assets)
	beards = KKHNative.beards_create(assets)
	var clips := KKHNative.clips_builtin()
	if not (wardrobe and hairstyles and beards and clips):
		return report()
	sliders = KKHNative.pack_sliders(pack)
	_add_clips(clips, true)
	return OK


func _open_assets(folder: String) -> Error:
	if not DirAccess.dir_exists_absolute(folder):
		push_error("libkkhuman: there is no folder %s. To export it, enable the plugin." % folder)
		return ERR_FILE_NOT_FOUND
	var paths := Array(list_files(folder))
	var files: Array[PackedByteArray] = []
	for path: String in paths:
		files.append(FileAccess.get_file_as_bytes(folder.path_join(path)))
	assets = KKHNative.assets_open(paths, files)
	pack = KKHNative.pack_extend(pack, assets) if assets else null
	return OK if pack else report(folder)


func _add_clips(clips: KKHNative, loop: bool) -> void:
	var names := KKHNative.clips_names(clips)
	for index: int in names.size():
		animations[StringName(str(names[index]))] = {"clips": clips, "index": index, "loops": loop}
