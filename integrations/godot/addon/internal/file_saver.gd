@tool
class_name KKHFileSaver
extends ResourceFormatSaver
## Saves a [KKHLook] as a .kkhuman or a .mhm, so that the editor keeps changes to one that it loaded.


func _recognize(resource: Resource) -> bool:
	return resource is KKHLook


func _get_recognized_extensions(resource: Resource) -> PackedStringArray:
	return PackedStringArray(["kkhuman", "mhm"] if resource is KKHLook else [])


func _save(resource: Resource, path: String, _flags: int) -> Error:
	return (resource as KKHLook).save_file(path)
