@tool
class_name KKHFileLoader
extends ResourceFormatLoader
## Loads a .kkhuman or a .mhm as a [KKHLook].
##
## It also calls a pack and a file of words resources, so that a game exports them without the plugin.


func _get_recognized_extensions() -> PackedStringArray:
	return ["kkhuman", "mhm", "kkhpack", "kkhwords"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension().to_lower() in _get_recognized_extensions() else ""


func _get_resource_script_class(path: String) -> String:
	return "KKHLook" if path.get_extension().to_lower() in ["kkhuman", "mhm"] else ""


func _load(path: String, _original: String, _sub_threads: bool, _cache_mode: int) -> Variant:
	if _get_resource_script_class(path).is_empty():
		return Resource.new()
	var look := KKHLook.new()
	var error := look.load_file(path)
	if error != OK:
		return error
	return look
