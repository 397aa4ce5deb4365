@tool
@icon("icon.svg")
class_name KKHLook
extends Resource
## All that makes one person: sliders, and items such as hair and clothes.
##
## A call that fails pushes an error, returns it, and leaves the look as it was.
## Each slider and item is also a property, by the path that the inspector shows.

enum Slot { SKIN, EYES, BROWS, LASHES, TEETH, TONGUE, PROXY, HAIR, CLOTHES, BEARD, MARKS }
enum Aspect { ALL = 0, SHAPE = 1, COLOURS = 2, HAIR = 4, CLOTHES = 8, MARKS = 16 }

const Inspector := preload("internal/look_properties.gd")

## The share code. It rounds the look a little, and a scene or a .tres does not.
@export_custom(PROPERTY_HINT_NONE, "", PROPERTY_USAGE_EDITOR) var code: String:
	get:
		KKHNative.look_identify_assets(handle, library.assets)
		return KKHNative.look_to_code(handle)
	set(value):
		load_code(value)

## What Godot stores: the text of a .kkhuman file.
@export_storage var saved: String:
	get:
		return _unread if _unread else KKHNative.look_save(handle, 0).get_string_from_utf8()
	set(value):
		if not library.pack or _changed(KKHNative.look_load(handle, value.to_utf8_buffer())) != OK:
			_unread = value

var library := KKHLibrary.get_shared()
var handle := KKHNative.look_create(library.pack)

# Stored text that could not be read is written back until the look is edited, so none is lost.
var _unread := ""


## Null if it is no share code.
static func from_code(share_code: String) -> KKHLook:
	var look := KKHLook.new()
	return look if look.load_code(share_code) == OK else null


## The same seed gives the same adult everywhere.
static func random(random_seed: int, limits: KKHLimits = null) -> KKHLook:
	var look := KKHLook.new()
	look.randomise(random_seed, Aspect.ALL, limits)
	return look


## Safe on a stranger's text. Follow it with [method constrain].
func load_code(share_code: String) -> Error:
	return _changed(KKHNative.look_from_code(handle, share_code))


## Reads a .kkhuman, a .mhm, an MPFB2 preset or a share code.
func load_file(path: String) -> Error:
	var bytes := KKHLibrary.read(path)
	return _changed(KKHNative.look_load(handle, bytes), path) if bytes else ERR_FILE_CANT_OPEN


## Writes a .mhm if the path ends so, or else a .kkhuman. It replaces the file whole or not at all.
func save_file(path: String) -> Error:
	var format := int(path.get_extension().to_lower() == "mhm")
	var error := KKHNative.look_save_file(handle, ProjectSettings.globalize_path(path), format)
	return KKHLibrary.report() if error else OK


## [param aspects] is a sum of [enum Aspect]s.
func randomise(random_seed: int, aspects: int = Aspect.ALL, limits: KKHLimits = null) -> Error:
	return _changed(
		KKHNative.look_randomise(
			handle, random_seed, aspects, limits, library.assets, library.wardrobe, library.hairstyles
		)
	)


## Pulls the look inside the limits. With none, it becomes an adult.
func constrain(limits: KKHLimits = null) -> Error:
	return _changed(KKHNative.look_constrain(handle, limits))


## Such as "macrodetails/Age". The value is clamped.
func set_slider(slider: String, value: float) -> Error:
	var index := KKHNative.pack_find_slider(library.pack, slider)
	if index < 0:
		return KKHLibrary.report()
	return _changed(KKHNative.look_set_at(handle, index, value), slider, false)


## NAN if there is no such slider.
func get_slider(slider: String) -> float:
	return KKHNative.look_get_at(handle, KKHNative.pack_find_slider(library.pack, slider))


## Puts on a garment, in a [Color] or else in its own, and takes off what it displaces.
func wear(garment: String, colour: Variant = null) -> Error:
	return _changed(KKHNative.wardrobe_wear(library.wardrobe, handle, garment, colour))


## In a slot that holds one item, such as the hair, it takes the other's place.
func add_item(slot: Slot, item: String) -> Error:
	return _changed(KKHNative.look_add_item(handle, slot, item))


## With no name, it removes all of the slot's.
func remove_item(slot: Slot, item := "") -> Error:
	return _changed(KKHNative.look_remove_item(handle, slot, _name_or_null(item)), item)


func get_items(slot: Slot) -> PackedStringArray:
	return KKHNative.look_items(handle, slot)


## Sets a colour or a number, such as the hair's "root" or a garment's "fit". Null is the default.
## With no [param item], it is the slot's last.
func set_item_property(slot: Slot, property: String, value: Variant, item := "") -> Error:
	var error := KKHNative.look_set_property(handle, slot, _name_or_null(item), property, value)
	return _changed(error, property, false)


## Null for a colour that the look leaves to the item.
func get_item_property(slot: Slot, property: String, item := "") -> Variant:
	return KKHNative.look_get_property(handle, slot, _name_or_null(item), property)


## The height, eye_height, bounds_min and bounds_max of the bare body, without baking it.
func measure() -> Dictionary:
	return KKHNative.look_measure(handle)


## The authors and licences of what it wears, as JSON.
func get_credits() -> String:
	return KKHNative.look_credits(handle, library.assets).get_string_from_utf8()


func _name_or_null(item: String) -> Variant:
	if item:
		return item
	return null


func _changed(error: int, subject := "", items_changed := true) -> Error:
	if error != OK:
		return KKHLibrary.report(subject)
	_unread = ""
	if items_changed:
		notify_property_list_changed()
	emit_changed()
	return OK


func _get_property_list() -> Array[Dictionary]:
	return Inspector.list(self)


func _get(property: StringName) -> Variant:
	return Inspector.read(self, property)


func _set(property: StringName, value: Variant) -> bool:
	return Inspector.write(self, property, value)


# The editor asks what else an edit may change, such as the top that a dress displaces.
func _get_linked_undo_properties(_property: String, _value: Variant) -> PackedStringArray:
	return ["saved"]


func _property_can_revert(property: StringName) -> bool:
	return Inspector.default(self, property) != null


func _property_get_revert(property: StringName) -> Variant:
	return Inspector.default(self, property)
