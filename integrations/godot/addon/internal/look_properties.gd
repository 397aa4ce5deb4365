@tool
## A look as properties, for the inspector and for animation tracks:
## [codeblock]
## sliders/NAME
## hair/item, hair/root            a slot that holds one item
## clothes/top                     a place in the wardrobe
## marks/items, marks/ITEM/colour  a slot that holds a list
## [/codeblock]
## A colour that the look leaves to its item reads as transparent.

const SLIDERS := "sliders/"
const HIDDEN_SLIDER := 8
const NONE := "(none)"
const UNSET := Color(0.0, 0.0, 0.0, 0.0)
# The catalogue's kinds of asset that go in each slot.
const ASSET_KINDS := {
	"skin": 8, "eyes": 4, "eyebrows": 2, "eyelashes": 3, "teeth": 5, "tongue": 6, "proxy": 7, "hair": 1
}

static var _slots := KKHNative.look_slots()
static var _slot_names := _slots.map(func(slot: Dictionary) -> String: return slot.name)
static var _menus: Dictionary[String, Array]
static var _places := KKHNative.garment_slots()


static func list(look: KKHLook) -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	for slider: Dictionary in look.library.sliders:
		if not slider.flags & HIDDEN_SLIDER:
			var limits := "%s,%s,0.001" % [slider.minimum, slider.maximum]
			properties.append(_entry(SLIDERS + slider.name, TYPE_FLOAT, PROPERTY_HINT_RANGE, limits))
	for slot: int in _slots.size():
		var prefix: String = _slot_names[slot] + "/"
		if _slots[slot].capacity == 1:
			var choices := _choices(look.library, slot)
			if choices:
				properties.append(_entry(prefix + "item", TYPE_STRING, PROPERTY_HINT_ENUM, _hint(choices)))
			_list_item(slot, prefix, properties)
			continue
		if slot == KKHLook.Slot.CLOTHES:
			_list_places(look.library, prefix, properties)
		else:
			var choices := _hint(_choices(look.library, slot))
			properties.append(_entry(prefix + "add", TYPE_STRING, PROPERTY_HINT_ENUM, choices))
		properties.append(_entry(prefix + "items", TYPE_PACKED_STRING_ARRAY))
		for item: String in look.get_items(slot):
			_list_item(slot, prefix + item + "/", properties)
	return properties


static func read(look: KKHLook, path: String) -> Variant:
	if path.begins_with(SLIDERS):
		return look.get_slider(path.trim_prefix(SLIDERS))
	var slot := _slot_of(path)
	if slot < 0:
		return null
	var key := path.get_file()
	if key == "items":
		return look.get_items(slot)
	if key == "add":
		return NONE
	if key == "item":
		return look.get_items(slot)[0] if look.get_items(slot)[0] else NONE
	if _is_place(path):
		return _worn_at(look, key)
	var value: Variant = look.get_item_property(slot, key, _item_of(path))
	return UNSET if value == null else value


static func write(look: KKHLook, path: String, value: Variant) -> bool:
	if path.begins_with(SLIDERS):
		look.set_slider(path.trim_prefix(SLIDERS), value)
		return true
	var slot := _slot_of(path)
	var key := path.get_file()
	if slot < 0:
		return false
	if key == "items":
		_set_items(look, slot, value)
	elif key == "item" and value in [NONE, ""]:
		look.remove_item(slot)
	elif key in ["item", "add"]:
		if value != NONE:
			look.add_item(slot, value)
	elif _is_place(path) and value not in [NONE, ""]:
		look.wear(value)
	elif _is_place(path) and _worn_at(look, key) != NONE:
		look.remove_item(slot, _worn_at(look, key))
	elif not _is_place(path):
		look.set_item_property(slot, key, null if is_same(value, UNSET) else value, _item_of(path))
	return true


## What the inspector's arrow puts back, or null if it has none.
static func default(look: KKHLook, path: String) -> Variant:
	if path.begins_with(SLIDERS):
		var index := KKHNative.pack_find_slider(look.library.pack, path.trim_prefix(SLIDERS))
		return look.library.sliders[index].default_value if index >= 0 else null
	return null


static func _entry(path: String, type: Variant.Type, hint := PROPERTY_HINT_NONE, text := "") -> Dictionary:
	return {"name": path, "type": type, "hint": hint, "hint_string": text, "usage": PROPERTY_USAGE_EDITOR}


static func _hint(choices: Array) -> String:
	return ",".join([NONE] + choices.map(func(choice: Dictionary) -> String: return choice.name))


static func _choices(library: KKHLibrary, slot: int) -> Array:
	var choices := KKHNative.assets_list(library.assets, ASSET_KINDS.get(_slot_names[slot], -1))
	if slot == KKHLook.Slot.HAIR:
		return library.get_hairstyles() + choices
	if slot == KKHLook.Slot.BEARD:
		return KKHNative.hairstyles_list(library.beards)
	if not _menus and Engine.is_editor_hint():
		_read_menus(library)
	return _menus.get(_slot_names[slot], choices)


# Only the creator lists the built-in brows, lashes and marks.
static func _read_menus(library: KKHLibrary) -> void:
	var model := KKHNative.creator_create(library.pack, library.assets, null, {"bake": {"lod": 3}})
	for menu: String in ["eyebrows", "eyelashes", "marks"]:
		var options := KKHNative.creator_options(model, KKHNative.creator_find(model, menu))
		_menus[menu] = options.filter(func(option: Dictionary) -> bool: return option.name != "")


static func _list_places(library: KKHLibrary, prefix: String, properties: Array[Dictionary]) -> void:
	var garments := library.get_garments()
	for place: int in _places.size():
		var choices := garments.filter(func(garment: Dictionary) -> bool: return garment.slot == place)
		if choices:
			properties.append(
				_entry(prefix + _places[place], TYPE_STRING, PROPERTY_HINT_ENUM, _hint(choices))
			)


static func _list_item(slot: int, prefix: String, properties: Array[Dictionary]) -> void:
	for property: Dictionary in KKHNative.look_slot_properties(slot):
		if property.is_colour:
			properties.append(_entry(prefix + property.name, TYPE_COLOR, PROPERTY_HINT_COLOR_NO_ALPHA))
		else:
			var step: float = (property.maximum - property.minimum) / property.steps
			var limits := "%s,%s,%s" % [property.minimum, property.maximum, 1.0 if step == 1.0 else 0.01]
			properties.append(_entry(prefix + property.name, TYPE_FLOAT, PROPERTY_HINT_RANGE, limits))


static func _slot_of(path: String) -> int:
	return _slot_names.find(path.get_slice("/", 0)) if "/" in path else -1


static func _item_of(path: String) -> String:
	return "/".join(path.split("/").slice(1, -1))


static func _is_place(path: String) -> bool:
	return path.trim_prefix("clothes/") in _places


static func _worn_at(look: KKHLook, place: String) -> String:
	for item: String in look.get_items(KKHLook.Slot.CLOTHES):
		if KKHNative.wardrobe_find(look.library.wardrobe, item).get("slot") == _places.find(place):
			return item
	return NONE


static func _set_items(look: KKHLook, slot: int, items: PackedStringArray) -> void:
	for item: String in look.get_items(slot):
		if item not in items:
			look.remove_item(slot, item)
	for item: String in items:
		# The inspector adds an empty row first. A look holds no empty name, so it gets one to edit.
		look.add_item(slot, item if item else "new")
