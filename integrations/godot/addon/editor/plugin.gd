@tool
extends EditorPlugin

const Exporter := preload("exporter.gd")

var _exporter := Exporter.new()


func _enter_tree() -> void:
	_add_setting(KKHLibrary.PACK_SETTING, KKHLibrary.DEFAULT_PACK, PROPERTY_HINT_FILE, "*.kkhpack")
	_add_setting(KKHLibrary.ASSETS_SETTING, "", PROPERTY_HINT_DIR, "")
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)


func _add_setting(setting: String, default: String, hint: PropertyHint, filter: String) -> void:
	if not ProjectSettings.has_setting(setting):
		ProjectSettings.set_setting(setting, default)
	ProjectSettings.set_initial_value(setting, default)
	ProjectSettings.set_as_basic(setting, true)
	ProjectSettings.set_restart_if_changed(setting, true)
	ProjectSettings.add_property_info(
		{"name": setting, "type": TYPE_STRING, "hint": hint, "hint_string": filter}
	)
